"""A header from an absent part of the repo is told from a mistake in an #include."""

import pytest

from opgen.codegen.job import File
from opgen.native.missing_headers import missing_repo_header
from opgen.native.sources import Sources

OWN = ("op_host/my_tiling.cpp", "op_kernel/my.cpp", "op_kernel/arch22/my_rows.h", "neighbour/arch22/shared.h")
SAID = ("my.cpp:3:10: fatal error: {}: No such file or directory", "my.cpp:3:10: fatal error: '{}' file not found")


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "math/present/op_host").mkdir(parents=True)
    return Sources([File("", path, "", starter=True) for path in OWN], home=tmp_path / "math/my")


@pytest.mark.parametrize("said", SAID)
@pytest.mark.parametrize(
    "header", ["../absent/arch22/dag.h", "math/absent/op_host/base.h", "../../../common/limits.h", "op_host/checks.h"]
)
def test_a_header_in_a_folder_that_is_absent_is_named(sources, said, header):
    assert missing_repo_header(said.format(header), sources) == header


@pytest.mark.parametrize(
    "header",
    [
        "my_rwos.h",
        "arch22/my_rwos.h",
        "../op_kernel/arch22/my_rwos.h",
        "../op_kernel/my_data.h",
        "arch2/my_rows.h",
        "../neighbour/arch22/shraed.h",
        "math/present/op_host/base.h",
        "register/op_impl_regsitry.h",
    ],
)
def test_a_mistake_is_not(sources, header):
    assert missing_repo_header(SAID[0].format(header), sources) is None
