import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"

# `pytest --hypothesis-profile thorough` looks longer, and at new examples each time.
settings.register_profile(
    "thorough", max_examples=2000, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "quick", settings.get_profile("thorough"), max_examples=50, derandomize=True
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The folder of test tasks beside the checkout."""
    if not (SHARED / "cases").is_dir():
        pytest.skip("the shared test data (../shared) is not beside this checkout")
    return SHARED


@pytest.fixture(scope="session")
def handles():
    """tests/harness/handles.py, compiled again whenever it or a .pxd that it reads has changed."""
    pytest.importorskip("Cython", reason="Cython is needed to reach the containers' C methods")
    folder = str(ROOT / "build" / "harness" / os.environ.get("PYTEST_XDIST_WORKER", "main"))
    subprocess.run([sys.executable, "setup.py", folder], cwd=ROOT / "tests" / "harness", check=True)
    sys.path.append(folder)
    return import_module("handles")
