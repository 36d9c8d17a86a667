"""Build the parser's tables and compile every module that imports cython. See pyproject.toml."""

import os
import re
import runpy
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SOURCE = Path("src")
USES_CYTHON = re.compile(r"^(import cython$|from cython\.)", re.MULTILINE)
# Records of mixed types share one arena of words, so pointers of different types may alias.
COMPILER_FLAGS = ["-O3", "-g0", "-fno-strict-aliasing"]
DIRECTIVES = {
    "language_level": 3,
    "cdivision": True,
    "infer_types": True,
    "auto_pickle": False,
    "binding": False,
}

# The parser's tables are an ordinary module, so every kind of build and install picks them up.
FRONTEND = SOURCE / "goalward" / "frontend"
runpy.run_path(str(FRONTEND / "grammar.py"))["write_tables"](FRONTEND / "_tables.py")

extensions = [
    Extension(
        ".".join(path.relative_to(SOURCE).with_suffix("").parts),
        [str(path)],
        extra_compile_args=COMPILER_FLAGS,
    )
    for path in sorted(SOURCE.rglob("*.py"))
    if USES_CYTHON.search(path.read_text(encoding="utf-8"))
]

setup(
    ext_modules=cythonize(
        extensions, build_dir="build/c", include_path=[str(SOURCE)], compiler_directives=DIRECTIVES
    ),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
