name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  all:
    runs-on: ubuntu-latest
    # The scripts are written for Debian 12.
    container: rust:1.95-bookworm
    timeout-minutes: 60
    strategy:
      matrix:
        checks: ["", more]
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: rustup component add clippy rustfmt
      - run: apt-get update && apt-get install -y python3-venv
      - run: bash .ci/run ${{ matrix.checks }}
