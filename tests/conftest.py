from pathlib import Path

import pytest
from hypothesis import settings
from threadpoolctl import threadpool_limits

import mlviz  # noqa: F401

threadpool_limits(1)  # tests run side by side; numpy must be loaded by now, as it is with mlviz

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def cases():
    """The folder of outside cases, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "cases"
    if not folder.is_dir():
        pytest.skip("the outside cases are not in ../shared/cases")
    return folder
