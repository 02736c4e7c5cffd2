import os
import textwrap
from pathlib import Path

import pytest

from opgen.codegen.job import Job
from opgen.codegen.layouts import LAYOUTS
from opgen.codegen.render import render as render_job
from opgen.native.toolchain import open_toolchain
from opgen.spec.loader import load_spec
from opgen.spec.model.settings import Settings
from opgen.workspace.cache import cache_folder
from tests.support.checkout import shared_folder
from tests.support.projects import SPEC, Tree


@pytest.fixture(scope="session", autouse=True)
def _cache(tmp_path_factory):
    """Keeps out of the user's cache. All workers share one, so that the same C++ is compiled once."""
    with pytest.MonkeyPatch.context() as patch:
        if "OPGEN_CACHE_DIR" not in os.environ:
            patch.setenv("OPGEN_CACHE_DIR", str(shared_folder(tmp_path_factory, "cache")))
        yield


@pytest.fixture(scope="session")
def toolchain():
    """It shares its cache with `opgen test --native`."""
    with open_toolchain(cache_folder() / "native") as opened:
        yield opened


def _loaded(text):
    return load_spec(textwrap.dedent(text).lstrip("\n").encode(), "spec.yaml")


@pytest.fixture(scope="session")
def lint():
    return lambda text: list(_loaded(text).findings)


@pytest.fixture(scope="session")
def load():
    def load(text):
        loaded = _loaded(text)
        assert loaded.op is not None, "\n".join(f"{finding} ({finding.hint})" for finding in loaded.findings)
        return loaded.op

    return load


@pytest.fixture(scope="session")
def render(load):
    def render(text, layout="ops-math", **settings):
        job = Job(load(text), LAYOUTS[layout], Settings(layout=layout, **settings), "spec.yaml")
        return {file.path: file.text for file in render_job(job).files}

    return render


@pytest.fixture(scope="session")
def cann_sources():
    """The folder that holds checkouts of CANN's repos."""
    if "OPGEN_CANN_SOURCES" not in os.environ:
        pytest.skip("OPGEN_CANN_SOURCES is not set")
    return Path(os.environ["OPGEN_CANN_SOURCES"])


@pytest.fixture
def tree(tmp_path):
    """A project with one spec, under a path with a space and Chinese text."""
    tree = Tree(tmp_path / "my 项目")
    tree.write("opgen.yaml", "specs: specs\n")
    tree.write("specs/scale.yaml", SPEC)
    return tree


@pytest.fixture
def generated(tree):
    tree.succeeds("generate")
    return tree
