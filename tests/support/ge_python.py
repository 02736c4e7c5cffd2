"""A stand-in for the part of GE's Python package that a Host CPU op uses, with tensors in NumPy's memory."""

import enum
import sys
import types

import numpy as np

from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.runtime.arrays import dtype_of, numpy_dtype

DataType = enum.IntEnum("DataType", {dtype.enum: dtype.value for dtype in DTYPES.values()})


class Tensor:
    def __init__(self, array):
        self.array = array
        self.addr, self.size = array.ctypes.data, array.nbytes
        self.data_type = DataType(DTYPES[dtype_of(array)].value)
        self.origin_shape = types.SimpleNamespace(dims=list(array.shape))
        self.origin_format = types.SimpleNamespace(name="FORMAT_ND")


class PythonOp:
    """Loads a generated file. Calling it executes the op, and gives its outputs."""

    def __init__(self, text, monkeypatch):
        self.registered = {}
        ge = types.ModuleType("ge")
        ge.Tensor, ge.DataType, ge.StorageFormat = Tensor, DataType, object
        ge.StorageShape = lambda origin, storage: origin
        ge.OpBackend = types.SimpleNamespace(HOST="host")
        ge.register_op_impl = lambda *, op_type: lambda cls: self.registered.setdefault(op_type, cls)
        ge.register_kernel = lambda *, backend: lambda method: self.registered.setdefault(backend, method)
        ge.get_execute_ctx = lambda: self
        for name in ("ge", "ge.custom_op", "ge.graph", "ge.runtime"):
            monkeypatch.setitem(sys.modules, name, ge)
        exec(text, {})
        _, op_class = self.registered.values()
        self.execute = op_class().execute

    def __call__(self, /, *entries, **attrs):
        self._inputs, self._outputs = [], {}
        self.execute(*map(self._given, entries), **attrs)
        return [tensor.array for _, tensor in sorted(self._outputs.items())]

    def _given(self, entry):
        if entry is None or isinstance(entry, list):
            return entry and list(map(self._given, entry))
        self._inputs.append(Tensor(entry))
        return self._inputs[-1]

    def malloc_output_tensor(self, index, shape, tensor_format, dtype):
        return self._outputs.setdefault(index, Tensor(np.zeros(shape, numpy_dtype(DTYPE_BY_VALUE[dtype].name))))

    def make_output_ref_input(self, output_index, input_index):
        return self._outputs.setdefault(output_index, self._inputs[input_index])
