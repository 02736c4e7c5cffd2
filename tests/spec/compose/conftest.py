import pytest

from opgen.runtime.api import Op
from tests.support.composed import composed, operator_in, write_callees


@pytest.fixture(scope="session")
def callees(tmp_path_factory):
    write_callees(folder := tmp_path_factory.mktemp("callees"))
    return folder


@pytest.fixture
def compose(callees):
    return lambda *parts, **options: Op(operator_in(callees, composed(*parts, **options)), callees)
