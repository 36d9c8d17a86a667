"""import-linter cannot see compile-time imports, so they are held to its layers here."""

import re
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "src" / "goalward"
CIMPORT = re.compile(r"^\s*(?:from|import|cimport) (?:cython\.cimports\.)?goalward\.(\w+)", re.M)


def test_cimports_point_one_way():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    depth = {name.strip(): n for n, layer in enumerate(layers) for name in layer.split("|")}
    imports = {
        (path.relative_to(PACKAGE), target)
        for path in [*PACKAGE.glob("*/*.py"), *PACKAGE.glob("*/*.pxd")]
        for target in CIMPORT.findall(path.read_text(encoding="utf-8"))
        if target != path.parent.name
    }
    assert {path.suffix for path, target in imports if target == "core"} == {".py", ".pxd"}
    assert [(path, to) for path, to in imports if depth[to] <= depth[path.parent.name]] == []
