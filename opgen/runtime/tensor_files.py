"""Arrays as the bytes of .npy files, and of the raw .bin files that kernels read and write."""

import io
from contextlib import suppress

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.diagnostics import listing
from opgen.infer.calls import CallError, TensorDesc
from opgen.runtime.arrays import Array, converted, dtype_of, has_numpy_dtype, numpy_dtype

_MAGIC = b"\x93NUMPY"
_ZIP_MAGIC = b"PK\x03\x04"
_HEADER_START = 128


def _is_extra(dtype: "np.dtype[np.generic]") -> bool:
    """Whether a package such as ml_dtypes adds the dtype to NumPy."""
    return dtype.type.__module__ != "numpy"


def to_npy(array: Array) -> bytes:
    """As `np.save`, which would drop the name of an extra dtype. With the name kept, `np.load` restores it."""
    descr = array.dtype.name if _is_extra(array.dtype) else array.dtype.str
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(file, {"descr": descr, "fortran_order": False, "shape": array.shape})
    return file.getvalue() + array.tobytes()


def _named(array: Array, candidates: tuple[str, ...]) -> Array:
    """Gives an array that has lost its dtype the one extra dtype of that size among the candidates."""
    dtypes = [numpy_dtype(name) for name in candidates if has_numpy_dtype(name)]
    fitting = [dtype for dtype in dtypes if _is_extra(dtype) and dtype.itemsize == array.itemsize]
    holds = f"it holds {array.itemsize}-byte items whose dtype np.save has dropped"
    if not fitting:
        raise CallError(f"{holds}, which cannot be {listing(candidates)}")
    if len(fitting) > 1:
        raise CallError(f"{holds}; add `:DTYPE` to the file's name, one of {listing(dtype.name for dtype in fitting)}")
    return array.view(fitting[0])


def from_bits(array: Array, dtype: str) -> Array:
    """Reads integers as the bits of a float that NumPy lacks, as PyTorch's users save one. Other arrays are kept."""
    target = numpy_dtype(dtype)
    are_bits = array.dtype.kind in "iu" and array.itemsize == target.itemsize
    return array.view(target) if are_bits and _is_extra(target) and DTYPES[dtype].family == "float" else array


def from_npy(data: bytes, candidates: tuple[str, ...]) -> Array:
    """The array in a .npy file. If `np.save` has dropped its dtype, that must be one of `candidates`."""
    if data.startswith(_ZIP_MAGIC):
        raise CallError("it is an archive, as np.savez and torch.save write; save the one array with np.save")
    if not data.startswith(_MAGIC):
        raise CallError("it is not a .npy file; raw data goes in a .bin file")
    # Importing their packages lets NumPy read the names of the extra dtypes.
    for name in DTYPES:
        with suppress(CallError):
            numpy_dtype(name)
    # np.save describes float8_e5m2 and complex32 in a way that np.load refuses.
    header = data[:_HEADER_START].replace(b"'<f1'", b"'|V1'").replace(b"'<W4'", b"'|V4'")
    try:
        array: Array = np.load(io.BytesIO(header + data[_HEADER_START:]), allow_pickle=False)
    except Exception as error:  # A damaged header raises whatever Python's own parser does.
        raise CallError(f"NumPy cannot read it: {error}") from None
    if array.dtype.type is np.void and array.dtype.names is None:
        return _named(array, candidates)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def _packed_bits(dtype: str) -> int | None:
    bits = DTYPES[dtype].bits
    return bits if bits and bits < 8 else None


def to_bin(array: Array) -> bytes:
    """The array's bytes as on the device, where dtypes narrower than a byte are packed, low bits first."""
    bits = _packed_bits(str(dtype_of(array)))
    if bits is None:
        return array.tobytes()
    items = np.frombuffer(array.tobytes(), np.uint8).reshape(-1, 1)
    return np.packbits(np.unpackbits(items, axis=1, count=bits, bitorder="little"), bitorder="little").tobytes()


def from_bin(data: bytes, desc: TensorDesc) -> Array:
    dtype, bits = numpy_dtype(desc.dtype), _packed_bits(desc.dtype)
    if not desc.is_concrete:
        raise CallError(f"raw data needs every dim to be known, but its shape is {list(desc.shape)}")
    size = -(-desc.size * (bits or 8 * dtype.itemsize) // 8)
    if len(data) != size:
        advice = "; it is a .npy file, so give it that ending" if data.startswith(_MAGIC) else ""
        raise CallError(f"it has {len(data):,} bytes, but {desc} takes {size:,}{advice}")
    raw = np.frombuffer(data, np.uint8)
    if bits:
        items = np.unpackbits(raw, count=desc.size * bits, bitorder="little").reshape(-1, bits)
        raw = np.packbits(items, axis=1, bitorder="little")
    # A kernel may write any non-zero byte for true.
    return (converted(raw, "bool") if desc.dtype == "bool" else raw.view(dtype)).reshape(desc.shape)
