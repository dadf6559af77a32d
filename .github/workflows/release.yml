name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: ubuntu-latest
            kits: >-
              x86_64-unknown-linux-gnu thumbv6m-none-eabi thumbv7m-none-eabi thumbv7em-none-eabi
              thumbv7em-none-eabihf thumbv8m.main-none-eabi thumbv8m.main-none-eabihf riscv32imac-unknown-none-elf
            wheel: --sdist
          - system: ubuntu-24.04-arm
            kits: aarch64-unknown-linux-gnu
          - system: macos-latest
            kits: aarch64-apple-darwin
          - system: macos-15-intel
            kits: x86_64-apple-darwin
          - system: windows-latest
            kits: x86_64-pc-windows-msvc i686-pc-windows-msvc
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - if: runner.os == 'Windows'
        run: choco install make
      - name: Build the kits
        env:
          KITS: ${{ matrix.kits }}
        run: for triple in $KITS; do rustup target add "$triple"; packaging/release.sh kit "$triple"; done
      - name: Build and try the wheel
        run: |
          pip install maturin cffi
          packaging/release.sh wheel ${{ matrix.wheel }}
          pip install build/*.whl
          cd build && python -c 'import dungeon_hp; assert dungeon_hp.min_hp([[-6]]) == 7'
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: |
            build/*.tar.gz
            build/*.whl

  draft:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: build
          merge-multiple: true
      - run: make dist && gh release create "$GITHUB_REF_NAME" --draft --verify-tag build/*.tar.gz build/*.whl
        env:
          GH_TOKEN: ${{ github.token }}
