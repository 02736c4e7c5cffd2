from importlib.util import find_spec

import pytest

collect_ignore_glob = [] if find_spec("onnx") else ["test_*.py"]


@pytest.fixture
def models(tree):
    from tests.support.models import Models

    (tree / "specs/scale.yaml").unlink()
    return Models(tree)
