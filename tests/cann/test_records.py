"""Each dtype's and SoC's record is complete, and its spellings agree with each other and with the back ends."""

import importlib
import re

import numpy as np
import pytest

from opgen.cann.dtypes import DTYPE_BY_ENUM, DTYPE_BY_VALUE, DTYPES, Dtype, find_dtype
from opgen.cann.platforms import platform_of
from opgen.cann.socs import CURRENT_SOCS, RENAMED, Soc
from opgen.runtime.arrays import dtype_of, numpy_dtype

each_dtype = pytest.mark.parametrize("dtype", DTYPES.values(), ids=DTYPES)
each_soc = pytest.mark.parametrize("soc", CURRENT_SOCS.values(), ids=CURRENT_SOCS)


@pytest.mark.parametrize("record", [DTYPES["float32"], CURRENT_SOCS["ascend950"]], ids=["dtype", "soc"])
def test_a_record_cannot_leave_a_back_end_out(record):
    assert isinstance(record, Dtype | Soc)
    for field in record._fields:
        with pytest.raises(TypeError, match=field):
            type(record)(**{name: value for name, value in record._asdict().items() if name != field})


@each_dtype
def test_no_other_dtype_has_the_same_spelling(dtype):
    assert DTYPE_BY_ENUM[dtype.enum] is DTYPE_BY_VALUE[dtype.value] is dtype
    assert {find_dtype(each) for each in (dtype.name, dtype.enum, *dtype.aliases)} == {dtype.name}


@each_dtype
def test_a_dtype_that_kernels_take_has_all_that_they_and_their_tests_need(dtype):
    assert (dtype.simt is None) == (dtype.device is None)
    if dtype.device:
        assert dtype.bits % 8 == 0
        assert dtype.build in ("binary", "key")
        assert dtype.numpy and dtype.host
    if dtype.host:
        assert dtype.bits % 8 == 0
    if dtype.by_width:
        assert dtype.bits


@each_dtype
def test_the_numpy_form_has_the_dtypes_size_and_is_known_by_it(dtype):
    if dtype.numpy is None:
        assert dtype.tolerance == (0, 0)
        return
    module, name = dtype.numpy.split(".")
    if module == "en_dtypes":
        pytest.importorskip(module)
    form = np.dtype(getattr(importlib.import_module(module), name))
    assert form.itemsize == -(-dtype.bits // 8)
    assert numpy_dtype(dtype.name) == form
    assert dtype_of(np.zeros(1, form)) == dtype.name


@each_dtype
def test_an_integer_type_in_cpp_has_the_dtypes_size(dtype):
    for spelling in filter(None, (dtype.device, dtype.simt, dtype.host)):
        if match := re.fullmatch(r"(u?int)(\d+)_t", spelling):
            assert int(match[2]) == dtype.bits
            assert not dtype.is_integer or match[1] == dtype.family


@each_soc
def test_a_socs_spellings_agree(soc):
    assert soc.short_name.lower() == soc.name
    assert soc.aclnn_enum in (None, soc.name.upper())
    assert not isinstance(soc.chip, str) or soc.chip in CURRENT_SOCS
    assert soc.instructions is None or soc.instructions.npu_arch == platform_of(soc.name).npu_arch
    assert soc.name not in RENAMED


@each_soc
def test_socs_of_one_npu_architecture_agree_on_it(soc):
    """A kernel tells SoCs apart by `__NPU_ARCH__` alone, and so does the stand-in."""
    own = platform_of(soc.name)
    for other in CURRENT_SOCS.values():
        if platform_of(other.name).npu_arch == own.npu_arch:
            assert platform_of(other.name).system_workspace == own.system_workspace
            assert None in (soc.instructions, other.instructions) or soc.instructions == other.instructions


@each_soc
def test_an_instruction_set_names_only_dtypes_that_kernels_have(soc):
    calls, casts = (soc.instructions.calls, soc.instructions.casts) if soc.instructions else ({}, ())
    named = {*(dtype for dtypes in calls.values() for dtype in dtypes), *(each for cast in casts for each in cast[:2])}
    assert [name for name in named if not DTYPES[name].device] == []
