"""What tests need from the checkout and from the machine."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SPECS = ROOT / "specs"

needs_gxx = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")


def shared_folder(tmp_path_factory, name):
    """A temporary folder that is the same for all of pytest-xdist's workers."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    folder.mkdir(exist_ok=True)
    return folder
