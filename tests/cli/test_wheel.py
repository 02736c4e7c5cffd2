"""The wheel works outside the checkout. It is built and installed offline, beside this Python's own packages."""

import os
import subprocess
import sys

import pytest

from tests.support.checkout import ROOT
from tests.support.projects import Tree

PACKAGED = {"opgen": "opgen", "templates": "opgen/templates"}


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    for module in ("hatchling", "pip"):
        pytest.importorskip(module)
    wheels, site = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("site")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", wheels, cwd=ROOT)
    offline = ["--no-index", "--no-deps", "--no-compile", "--disable-pip-version-check"]
    run(sys.executable, "-m", "pip", "install", *offline, "--target", site, *wheels.iterdir())
    return site


def test_every_module_template_and_header_is_in_it(site):
    missing = [
        path
        for source, target in PACKAGED.items()
        for path in (ROOT / source).rglob("*")
        if path.is_file() and path.suffix != ".pyc"
        if not (site / target / path.relative_to(ROOT / source)).is_file()
    ]
    assert missing == []


def test_a_new_project_gets_the_same_files_as_from_the_checkout(site, tmp_path):
    installed, from_checkout = Tree(tmp_path / "installed"), Tree(tmp_path / "checkout")
    installed.root.mkdir()
    from_checkout.root.mkdir()
    options = {"cwd": installed.root, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert run(sys.executable, "-c", "import opgen; print(opgen.__file__)", **options).startswith(str(site))
    for arguments in (["init"], ["new", "MyScale"], ["generate", "--no-cache"]):
        run(sys.executable, site / "bin/opgen", *arguments, **options)
        from_checkout.succeeds(*arguments)
    assert "generated/math/my_scale/op_host/my_scale_def.cpp" in installed.contents()
    assert installed.contents() == from_checkout.contents()
