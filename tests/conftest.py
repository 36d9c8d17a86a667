from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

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
