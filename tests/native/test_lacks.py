"""A name of CANN's that the stand-in lacks is told from a typo. The messages are those of g++ 12 and of clang++."""

import pytest

from opgen.native.lacks import lack_in

LACKING = {
    "error: 'Mmad' is not a member of 'AscendC'": "Mmad",
    "error: 'Mmad' was not declared in this scope; did you mean 'Add'?": "Mmad",
    "error: there are no arguments to 'LoadData' that depend on a template parameter, so a declaration": "LoadData",
    "error: 'AscendC::MicroAPI' has not been declared": "MicroAPI",
    "error: 'Reg' in namespace 'AscendC' does not name a type": "Reg",
    "error: 'MmadParams' does not name a type": "MmadParams",
    "error: 'matmul' is not a namespace-name": "matmul",
    "error: no member named 'Mmad' in namespace 'AscendC'": "Mmad",
    "error: use of undeclared identifier 'Fixpipe'": "Fixpipe",
    "error: unknown type name '__simd_vf__'": "__simd_vf__",
    "fatal error: lib/matmul_intf.h: No such file or directory": "lib/matmul_intf.h",
    "fatal error: 'lib/matmul_intf.h' file not found": "lib/matmul_intf.h",
}
MISTAKES = (
    "error: 'Addd' is not a member of 'AscendC'",
    "error: 'DataCopyPadd' was not declared in this scope",
    "error: 'DataCopy' was not declared in this scope; did you mean 'AscendC::DataCopy'?",
    "error: 'CopyIn' was not declared in this scope",
    "error: 'BLOCK_SIZE' was not declared in this scope",
    "error: 'class AscendC::TPipe' has no member named 'InitBufer'",
    "error: 'class MyKernel' has no member named 'Mmad'",
    "error: no member named 'Mmad' in 'MyKernel'",
    "fatal error: kernel_operater.h: No such file or directory",
    "fatal error: sin.h: No such file or directory",
    "fatal error: ../arch22/sin.h: No such file or directory",
    "error: expected ';' before '}' token",
)


@pytest.mark.parametrize(("error", "name"), LACKING.items())
def test_a_name_of_canns_is_a_lack(error, name):
    assert f"`{name}`" in lack_in(f"op_kernel/my.cpp:3:5: {error}", "", is_kernel=True)


@pytest.mark.parametrize("error", MISTAKES)
def test_a_typo_is_not(error):
    assert lack_in(f"op_kernel/my.cpp:3:5: {error}", "    3 |     count = 1", is_kernel=True) is None


def test_a_tiling_may_name_one_of_the_repos_headers_without_a_folder():
    assert lack_in("my.cpp:3:10: fatal error: error_util.h: No such file or directory", "", is_kernel=False)


def test_an_unknown_macro_is_read_from_the_line_of_code():
    error = "my.cpp:9:1: error: expected constructor, destructor, or type conversion before '(' token"
    assert lack_in(error, "    9 | REGISTER_OPS_TILING_TEMPLATE(My, MyTiling, 0);", is_kernel=False)
    assert not lack_in(error, "    9 | IMPL_OP_OPTILNG(My).Tiling(Tile);", is_kernel=False)
