"""The functions that printed source calls. An operator's golden.py gets a copy of those that it uses.

golden.py runs without opgen, under TTK, CANN's test kit. So this file imports of opgen only what is copied
too, and keeps to what older Pythons run. Its names start with an underscore, to stay clear of a spec's.
"""

from __future__ import annotations

import copy
import functools
import importlib
import inspect
import math
from typing import Any

import numpy as np

from opgen.cann.socs import RENAMED
from opgen.rules.dims import _wrap
from opgen.rules.operations import _EXTRA_DTYPES


def _dtype_name(dtype: Any) -> str:
    """CANN's name for a NumPy dtype, or for the name of one."""
    name = str(getattr(dtype, "__name__", dtype))
    renamed = {path.split(".")[1]: known for known, path in _EXTRA_DTYPES.items()}
    return {"float": "float32", "float64": "double", **renamed}.get(name, name)


def _numpy_dtype(dtype: Any) -> Any:
    name = _dtype_name(dtype)
    if name not in _EXTRA_DTYPES:
        return np.dtype(name)
    module, attribute = _EXTRA_DTYPES[name].split(".")
    return np.dtype(getattr(importlib.import_module(module), attribute))


def _working_dtype(dtype: Any) -> Any:
    """The dtype in which another is computed."""
    if dtype != np.float16 and dtype.type.__module__ == "numpy":
        return dtype
    return np.int8 if "int" in dtype.name else np.complex64 if "complex" in dtype.name else np.float32


def _wide(a: Any) -> Any:
    return a.astype(_working_dtype(a.dtype), copy=False) if hasattr(a, "dtype") else a


def _floats(a: Any) -> Any:
    """At least float32: NumPy would compute on one-byte integers in float16."""
    a = _wide(a)
    return a.astype(np.promote_types(a.dtype, np.float32), copy=False) if hasattr(a, "dtype") else a


def _astype(a: Any, dtype: Any) -> Any:
    """Rounds once, and keeps every bit of what has that dtype already."""
    a, dtype = np.asarray(a), _numpy_dtype(dtype)
    if a.dtype == dtype:
        return a
    a = _wide(a)
    if a.dtype.kind == "c" and "complex" not in dtype.name and dtype != np.bool_:
        a = a.real
    if dtype.type.__module__ != "numpy":
        a = a.astype(_working_dtype(dtype), copy=False)
    return a.astype(dtype, copy=False)


class _Tensor:
    """An array, with the fields that rules read."""

    def __init__(self, data: Any, layout: str) -> None:
        self.data = np.asarray(data)
        self.shape, self.rank = self.data.shape, self.data.ndim
        self.format = layout

    @property
    def dtype(self) -> str:
        return _dtype_name(self.data.dtype)


def _first(entry: Any) -> Any:
    """TTK describes a dynamic port by one item, or by one for each tensor."""
    return entry[0] if isinstance(entry, (list, tuple)) else entry


def _tensors(arrays: Any, formats: Any, dynamic: Any = ()) -> list[Any]:
    """One entry for each port: a tensor, None, or a tuple where its index is in `dynamic`."""
    ports: list[Any] = []
    for index, entry in enumerate(arrays):
        layout = _first(formats[min(index, len(formats) - 1)])
        if index in dynamic:
            ports.append(tuple(_Tensor(each, layout) for each in entry))
        else:
            ports.append(None if entry is None else _Tensor(entry, layout))
    return ports


def _placeholders(shapes: Any, dtypes: Any, formats: Any, dynamic: Any = ()) -> list[Any]:
    """Outputs as rules see them, which is without data. A shape of None is one that no rule reads."""
    arrays: list[Any] = []
    for index, shape in enumerate(shapes):
        element = np.zeros((), _numpy_dtype(_first(dtypes[index])))
        if index in dynamic:
            arrays.append([np.broadcast_to(element, each) for each in shape or ()])
        else:
            arrays.append(np.broadcast_to(element, shape or ()))
    return _tensors(arrays, formats, dynamic)


class _Absent:
    def __init__(self, name: str) -> None:
        self.name = name

    def __getattr__(self, field: str) -> Any:
        raise ValueError(f"the optional input `{self.name}` is absent; test `{self.name} is None` first")


def _first_row(rows: Any, arrays: Any) -> Any:
    """The formats of the inputs and the dtypes of the outputs in the first row that has these inputs."""
    present = [(index, _first(entry)) for index, entry in enumerate(arrays) if entry is not None]
    for dtypes, formats, output_dtypes in rows:
        if all(_dtype_name(np.asarray(array).dtype) == dtypes[index] for index, array in present):
            return formats, output_dtypes
    return rows[0][1], None


def _or_from_row(dtypes: Any, row_dtypes: Any) -> list[Any]:
    if row_dtypes is None and None in dtypes:
        raise ValueError("no row has inputs of these dtypes, so give output_dtypes")
    return [dtype or row_dtypes[index] for index, dtype in enumerate(dtypes)]


def _check_dtypes(ports: Any, arrays: Any, kwargs: dict[str, Any]) -> None:
    """Refuses what the prototype does. A port is its name, its variable and the dtypes that it allows.

    TTK's names count before the arrays' own, as NumPy has no form of some dtypes. For a more exact result, TTK's mode
    `Promote` widens a call's dtypes beyond those of the operator.
    """
    if kwargs.get("golden_mode") == "Promote":
        return
    own = [[np.asarray(each).dtype for each in _flat([entry]) if each is not None] for entry in arrays]
    stated = kwargs.get("input_dtypes") or own
    given = [stated[index] if dtypes and index < len(stated) else dtypes for index, dtypes in enumerate(own)]
    outputs = kwargs.get("output_dtypes") or ()
    # A list with one item for each tensor of a dynamic output does not say which port an item belongs to.
    given += outputs if len(given) + len(outputs) == len(ports) else ()
    first: dict[str, tuple[str, str]] = {}
    for index, dtypes in enumerate(given):
        name, variable, allowed = ports[index]
        for dtype in [_dtype_name(each) for each in _flat([dtypes]) if each is not None]:
            if dtype not in allowed:
                raise TypeError(f"`{name}` has dtype {dtype}, but allows only {', '.join(allowed)}")
            other, shared = first.setdefault(variable, (name, dtype))
            if variable and dtype != shared:
                raise TypeError(f"`{name}` has dtype {dtype}, but must have that of `{other}`, {shared}")


def _soc_named(short_name: str | None) -> str:
    """As rules know a SoC: in lower case, and by the name that it has now."""
    if not short_name:
        raise ValueError("a rule reads `soc`, so give short_soc_version")
    return RENAMED.get(short_name.lower(), short_name.lower())


def _flat(entries: Any) -> list[Any]:
    return [item for entry in entries for item in (entry if isinstance(entry, (list, tuple)) else [entry])]


def _stored(results: Any, dtypes: Any) -> list[Any]:
    """Every output tensor in its dtype, in one list."""
    arrays, each = _flat(results), _flat(dtypes)
    if len(each) != len(arrays):
        each = [_first(dtypes[index]) for index, entry in enumerate(results) for _ in _flat([entry])]
    return [_astype(array, each[index]) for index, array in enumerate(arrays)]


def _float32(number: Any) -> Any:
    """CANN holds a float attr in 32 bits."""
    return tuple(map(_float32, number)) if isinstance(number, (list, tuple)) else float(np.float32(number))


def _tuples(items: Any) -> Any:
    return tuple(map(_tuples, items)) if isinstance(items, (list, tuple)) else items


def _dtype_attr(dtype: Any, names: dict[int, str]) -> Any:
    """TTK passes a dtype as its number in GE."""
    if isinstance(dtype, (list, tuple)):
        return tuple(_dtype_attr(each, names) for each in dtype)
    return names[dtype] if isinstance(dtype, int) else _dtype_name(dtype)


def _axes(axes: Any, rank: int) -> tuple[int, ...]:
    """A repeated axis counts once, and a scalar accepts axis 0."""
    return tuple(sorted({_wrap(axis, rank) for axis in _flat([axes]) if rank or axis}))


def _along(reduction: Any, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    return reduction(a, axis=None if axis is None else _axes(axis, np.ndim(a)), keepdims=keepdims)


def _summed(reduction: Any, a: Any, axis: Any = None, keepdims: bool = False) -> Any:
    """NumPy adds pairwise only along adjacent elements. A long sum across rows would drift, so it is made in double."""
    a = np.asarray(a)
    axes = range(a.ndim) if axis is None else _axes(axis, a.ndim)
    kept = [each for each in range(a.ndim) if each not in axes and a.shape[each] > 1]
    pairwise_from = max(kept, default=0) if a.flags.c_contiguous else a.ndim
    steps = math.prod(a.shape[each] for each in axes if each < pairwise_from)
    if steps <= 1024 or a.dtype not in (np.float32, np.complex64):
        return _along(reduction, a, axis, keepdims)
    total = _along(functools.partial(reduction, dtype=np.promote_types(a.dtype, np.float64)), a, axis, keepdims)
    return total.astype(a.dtype if np.iscomplexobj(total) else np.float32)


def _matmul(a: Any, b: Any) -> Any:
    """Products of small integers add up in 32 bits, as in the Cube unit. NumPy would wrap each sum to their dtype."""
    a, b = np.asarray(a), np.asarray(b)
    dtype = np.result_type(a, b)
    return np.matmul(a, b, dtype=np.int32 if dtype.kind in "iu" and dtype.itemsize < 4 else dtype)


def _alike(arrays: Any) -> Any:
    """Operands of one dtype stay as they are, so that a copy of them keeps every bit."""
    if len({str(getattr(array, "dtype", "")) for array in arrays}) == 1:
        return arrays
    return [_wide(array) for array in arrays]


def _promoted(*operands: Any) -> list[Any]:
    """The operands in the dtype that NumPy 2 computes them in. NumPy 1 would go by the value of a scalar."""
    dtype = np.result_type(*[each.dtype for each in operands if hasattr(each, "dtype")] or [bool])
    if dtype.kind in "biu" and any(type(each) is float for each in operands):
        dtype = np.dtype(np.float64)
    integers = [each for each in operands if type(each) is int]
    if dtype.kind == "b" and integers:
        dtype = np.dtype(np.int64)
    for integer in integers if dtype.kind in "iu" else ():
        if not np.iinfo(dtype).min <= integer <= np.iinfo(dtype).max:
            raise OverflowError(f"Python integer {integer} out of bounds for {dtype}")
    return [np.asarray(each, dtype) for each in operands]


def _where(condition: Any, a: Any, b: Any) -> Any:
    """Refuses an integer that the other side's dtype cannot hold, as arithmetic does. np.where would wrap it."""
    return np.where(_wide(condition), *_promoted(*_alike((a, b))))


def _pad(a: Any, pad_width: Any, constant_values: Any = 0) -> Any:
    """A float that the dtype cannot hold must not be rounded before the output is. Such an integer is refused."""
    a = np.asarray(a if constant_values == 0 else _wide(a))
    if a.dtype.kind in "iu" and type(constant_values) is int:
        constant_values = _promoted(a, constant_values)[1]
    return np.pad(a, pad_width, constant_values=constant_values)


def _full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    return np.full(shape, fill_value if dtype is None else _astype(fill_value, dtype))


def _zeros(shape: Any, dtype: Any = "float32") -> Any:
    return _full(shape, 0, dtype)


def _ones(shape: Any, dtype: Any = "float32") -> Any:
    return _full(shape, 1, dtype)


def _erf(a: Any) -> Any:
    a = np.asarray(_promoted(a, 1.0)[0])
    if np.iscomplexobj(a):
        raise TypeError("erf takes no complex numbers")
    return np.fromiter(map(math.erf, a.flat), a.dtype, a.size).reshape(a.shape)


def _call_reference(
    function: Any, inputs: dict[str, Any], attrs: dict[str, Any], formats: Any, dtypes: Any, soc: str | None
) -> Any:
    """Passes the inputs by name where the function has all their names, and of the keywords those that it takes.

    The inputs are copies, so that it may write to an in-place one.
    """
    inputs = {name: copy.deepcopy(entry) for name, entry in inputs.items()}
    keywords = {
        "input_formats": [_first(each) for each in formats],
        "output_dtypes": [_numpy_dtype(_first(each)).name for each in dtypes],
        **attrs,
    }
    parameters = inspect.signature(function).parameters
    takes_any = any(each.kind == each.VAR_KEYWORD for each in parameters.values())
    named = {name for name, each in parameters.items() if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)}
    given = {"soc": soc and _soc_named(soc)} if "soc" in named.difference(inputs) else {}
    for name, value in keywords.items():
        spelling = f"{name}_" if f"{name}_" in named and name not in named else name
        if takes_any or spelling in named:
            given[spelling] = value
    if named.issuperset(inputs):
        return function(**inputs, **given)
    return function(*inputs.values(), **given)


def _by_output(result: Any, names: Any, dynamic: Any = ()) -> list[Any]:
    """What a reference returned, as one entry for each output."""
    if isinstance(result, dict):
        if set(result) != set(names):
            raise ValueError(f"it returned {list(result)}, but the outputs are {list(names)}")
        return [result[name] for name in names]
    is_sequence = isinstance(result, (list, tuple))
    entries = list(result) if is_sequence and not (len(names) == 1 and dynamic) else [result]
    if names and len(entries) != len(names):
        raise ValueError(f"it returned {len(entries)} results, but the outputs are {list(names)}")
    return entries[: len(names)]
