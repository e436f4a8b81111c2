import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def generator():
    if "OVALIS_GEN" not in os.environ:
        pytest.skip("OVALIS_GEN does not name the generator")
    return Path(os.environ["OVALIS_GEN"])
