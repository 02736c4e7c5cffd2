"""What tests need from the checkout and from the machine."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SPECS = ROOT / "specs"

needs_gxx = pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
