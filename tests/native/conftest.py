import pytest

from opgen.native.toolchain import open_toolchain
from opgen.workspace.cache import cache_folder


@pytest.fixture(scope="session")
def toolchain():
    """It shares its cache with `opgen test --native`, so the stand-in is compiled once."""
    with open_toolchain(cache_folder() / "native") as opened:
        yield opened
