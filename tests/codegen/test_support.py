"""The support library: whole headers, the same for every operator."""

import posixpath
import re

import pytest

from opgen.codegen import support
from opgen.codegen.templates import BUILT_IN
from tests.support.checkout import SPECS

HEADERS = sorted(re.sub(rf"{support.NAMESPACE}_|\..*", "", path.name) for path in (BUILT_IN / "support").iterdir())


def _support_files(files):
    return {path: text for path, text in files.items() if path.startswith(f"{support.OWN_FOLDER}/")}


@pytest.mark.parametrize("header", HEADERS)
def test_a_header_carries_the_version_and_fits_the_width(header):
    text = support.header_text(header)

    assert f"#ifndef {support.NAMESPACE.upper()}_{header.upper()}_H\n" in text
    assert f"\nnamespace {support.NAMESPACE} {{\n" in text
    assert max(map(len, text.splitlines())) <= 120


def test_operators_get_the_same_bytes(render):
    first, second = (render((SPECS / name).read_text("utf-8")) for name in ("transpose.yaml", "rms_norm.yaml"))

    assert _support_files(first).items() <= _support_files(second).items()
    assert _support_files(first)


@pytest.mark.parametrize("layout", ["ops-math", "aclnn-launch"])
def test_a_folder_has_the_headers_that_it_includes_and_no_others(render, layout):
    files = render((SPECS / "split_v.yaml").read_text("utf-8"), layout)
    included = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
        for path, text in files.items()
        for name in re.findall(rf'#include "(.*{support.NAMESPACE}_.*)"', text)
    }

    assert included == {path for path in files if support.NAMESPACE in path}


def test_files_that_need_no_support_get_none(render):
    assert not _support_files(render((SPECS / "split_v.yaml").read_text("utf-8") + "generate: {only: [def, proto]}"))
