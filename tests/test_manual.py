"""Runs every snippet in the README and docs/, and follows every link. Needs `make` and the package."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "bindings/python/README.md", *sorted(ROOT.glob("docs/*.md"))]
SNIPPETS = [
    pytest.param(page, language, code, id=f"{page.stem}-{index}")
    for page in PAGES
    for index, (language, code) in enumerate(
        re.findall(r"^```(\w*)\n(.*?)^```$", page.read_text(), re.MULTILINE | re.DOTALL)
    )
    if language != "text"
]
os.environ["MPLBACKEND"] = "agg"


def shell(script, home):
    # A new HOME keeps installs out of the real one, so Rust must be told where it lives.
    rust = {f"{tool.upper()}_HOME": str(Path.home() / f".{tool}") for tool in ("cargo", "rustup")}
    env = {**rust, **os.environ, "HOME": str(home)}
    return subprocess.check_output(["sh", "-ec", script], cwd=ROOT, env=env, text=True)


@pytest.mark.parametrize(("page", "language", "code"), SNIPPETS)
def test_snippet(page, language, code, tmp_path):
    if language == "c" and page.stem == "README":
        assert code == (ROOT / "examples_c/minimal.c").read_text()
    elif language == "c":
        prelude = re.search(r"```c\n(.*?)```", page.read_text(), re.DOTALL)[1]
        includes = "".join(f"#include <{name}.h>\n" for name in ("assert", "dungeon", "string"))
        (tmp_path / "a.c").write_text(f"{includes}int main(void) {{\n{prelude}{{\n{code}}}\n}}\n")
        flags = "-std=c99 -pedantic -Wall -Wextra -Werror -Wno-unused-variable -Iinclude"
        shell(f"cc {flags} ~/a.c build/libdungeon.a -o ~/a; ~/a", tmp_path)
    elif language == "rust":
        # Rustdoc runs these.
        source = "".join(path.read_text() for path in ROOT.glob("crates/core/src/*.rs"))
        assert code in re.sub(r"(?m)^ *//[/!] ?", "", source)
    elif language == "cmake":
        projects = "".join(path.read_text() for path in ROOT.glob("tests/*/CMakeLists.txt"))
        assert code in re.sub(r"(?m)^ +", "", projects)
    elif language == "python":
        subprocess.run([sys.executable, "-c", code], check=True)
    elif language == "pycon":
        examples = doctest.DocTestParser().get_doctest(code, {}, page.name, None, 0)
        assert examples.examples and not doctest.DocTestRunner().run(examples).failed
    elif language == "console":
        command, expected = code.removeprefix("$ ").split("\n", 1)
        assert shell(command, tmp_path) == expected
    elif code == "make test\n":
        assert re.search(r"^ *make -s all test$", (ROOT / ".ci/run").read_text(), re.MULTILINE)
    else:
        assert language == "sh"
        shell(code, tmp_path)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
