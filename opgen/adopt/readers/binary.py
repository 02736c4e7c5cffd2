"""Reads a `*_binary.json`: the kernels that are compiled ahead of time for one SoC."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from opgen.adopt.readers import lints, names
from opgen.adopt.readers.json_positions import Locator, RepeatedKeys, keep_repeats
from opgen.adopt.readers.records import BinaryAttr, BinaryEntry, BinaryFile, BinaryTensor, JsonPath, Note
from opgen.adopt.readers.source import MOST_NAMES, Source, open_source
from opgen.cann.attrs import find_attr_type
from opgen.cann.binary import OPTIONAL_PORT_MODES
from opgen.cann.dtypes import DTYPES
from opgen.cann.formats import FORMATS
from opgen.diagnostics import Finding, Position, Related, did_you_mean
from opgen.diagnostics.wording import closest

MOST_BYTES = 10_000_000

# The keys that the records have fields for, with their types. `object` allows any.
_FILE = {"op_type": str, "op_list": list, "optional_input_mode": str, "optional_output_mode": str}
_ENTRY = {"bin_filename": str, "inputs": list, "outputs": list, "attrs": list, "simplified_key": object}
_TENSOR = {"name": str, "index": int, "dtype": str, "format": str, "paramType": str, "shape": list}
_TENSOR |= {"format_match_mode": str, "dtype_match_mode": str}
_ATTR = {"name": str, "dtype": str, "value": object}
_RARE_KEYS = {"ori_shape", "ori_format", "range", "ori_range", "sub_format", "dtypeForBinQuery", "formatForBinQuery"}
_RARE_KEYS |= {"value_depend", "const_value", "value_range", "paramType", "dynamic_param_mode", "simplified_key_mode"}

# These label an entry or a tensor. No call is matched by them.
_LABELS = ("bin_filename", "index")

# The kernel compiler takes these besides the canonical names.
_OPC_DTYPES = {"float": "float32", "float64": "double"}

_CHOICES = {
    "paramType": ("required", "optional", "dynamic"),
    "format_match_mode": ("FormatDefault", "FormatAgnostic", "FormatFixed", "FormatNoPadding"),
    "dtype_match_mode": ("DtypeDefault", "DtypeByte"),
    "optional_input_mode": OPTIONAL_PORT_MODES,
    "optional_output_mode": OPTIONAL_PORT_MODES,
}
_TYPE_NAMES = {str: "a string", list: "a list", int: "an integer", dict: "an object"}


def read_binary(path: Path, text: str | None = None) -> BinaryFile:
    source = open_source(path, text, MOST_BYTES)
    if source.unread:
        return BinaryFile(**source.notes())
    try:
        return _BinaryReader(source, json.loads(source.text, object_pairs_hook=keep_repeats)).read()
    except json.JSONDecodeError as error:
        position, reason = source.position(error.pos), error.msg
    except (RecursionError, ValueError):
        position, reason = Position(source.path), "it is nested too deeply, or has a number of thousands of digits"
    source.faults.append(lints.INVALID_JSON.at(position, f"this is not JSON: {reason}", "correct the syntax"))
    source.unread.append(Note(position, f"this is not JSON: {reason}"))
    return BinaryFile(**source.notes())


def _frozen(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_frozen, value))
    if isinstance(value, dict):
        return tuple((key, _frozen(value[key])) for key in sorted(value))
    return value


def _other(written: dict[str, Any], known: Mapping[str, type]) -> Any:
    return () if written.keys() <= known.keys() else _frozen({key: written[key] for key in written.keys() - known})


class _BinaryReader:
    def __init__(self, source: Source, document: Any) -> None:
        self.source = source
        self.document = document
        self.locate = Locator(source)
        self.reported: set[str] = set()
        self.tensors: dict[str, BinaryTensor | None] = {}

    def read(self) -> BinaryFile:
        fields = self._fields(self.document, (), _FILE, ("op_type", "op_list"))
        entries = tuple(self._entry(item, at) for item, at in self._items(fields, (), "op_list"))
        return BinaryFile(
            op=fields.get("op_type"),
            entries=entries,
            optional_input_mode=fields.get("optional_input_mode"),
            optional_output_mode=fields.get("optional_output_mode"),
            other=_other(fields, _FILE),
            locate=self.locate,
            **self.source.notes(),
        )

    def _items(self, fields: dict[str, Any], at: JsonPath, key: str) -> Iterator[tuple[Any, JsonPath]]:
        items = fields.get(key, ())
        if key != "op_list" and len(items) > MOST_NAMES:
            self._invalid((*at, key), f"`{key}` has more than {MOST_NAMES} items", "list each port or attr once")
            items = ()
        return ((item, (*at, key, index)) for index, item in enumerate(items))

    def _entry(self, written: Any, at: JsonPath) -> BinaryEntry:
        fields = self._fields(written, at, _ENTRY, ("bin_filename",))
        return BinaryEntry(
            fields.get("bin_filename"),
            tuple(self._tensor(*item) for item in self._items(fields, at, "inputs")),
            tuple(self._tensor(*item) for item in self._items(fields, at, "outputs")),
            tuple(self._attr(*item) for item in self._items(fields, at, "attrs")),
            _frozen(fields.get("simplified_key")),
            _other(fields, _ENTRY),
        )

    def _tensor(self, written: Any, at: JsonPath) -> BinaryTensor | None:
        """Most tensors are copies of one in an earlier entry, whose faults have been reported."""
        if type(written) is not dict:
            return self._read_tensor(written, at)
        text = repr(written)
        if text not in self.tensors:
            self.tensors[text] = self._read_tensor(written, at)
        return self.tensors[text]

    def _read_tensor(self, written: Any, at: JsonPath) -> BinaryTensor | None:
        nested = isinstance(written, list) and bool(written)
        if nested:
            if len(written) > 1:
                self.source.extras.append(Note(self.locate(at), "a dynamic port lists several tensors"))
            written, at = written[0], (*at, 0)
        if written is None:
            return None
        fields = self._fields(written, at, _TENSOR, ("dtype", "format"))
        if not all(type(dim) is int for dim in fields.get("shape", ())):
            self._invalid((*at, "shape"), "`shape` is not a list of integers", "write `[-2]` for any shape")
        dtype, tensor_format = fields.get("dtype"), fields.get("format")
        if dtype is not None and dtype not in DTYPES and dtype not in _OPC_DTYPES and self._is_new(dtype):
            self._report(at, names.no_such_dtype(dtype, self.locate((*at, "dtype")), in_cpp=False))
        if tensor_format is not None and tensor_format not in FORMATS and self._is_new(tensor_format):
            self._report(at, names.no_such_format(tensor_format, self.locate((*at, "format")), in_cpp=False))
        return BinaryTensor(
            fields.get("name"),
            fields.get("index"),
            _OPC_DTYPES.get(dtype or "", dtype),
            tensor_format,
            fields.get("paramType"),
            _frozen(fields.get("shape")),
            fields.get("format_match_mode"),
            fields.get("dtype_match_mode"),
            nested,
            _other(fields, _TENSOR),
        )

    def _attr(self, written: Any, at: JsonPath) -> BinaryAttr:
        fields = self._fields(written, at, _ATTR, ("name", "dtype"))
        if "value" not in fields and self._is_new("no value"):
            self.source.extras.append(Note(self.locate(at), "an attr has no `value`, not even `null`"))
        spelling = fields.get("dtype")
        attr_type = spelling and (find_attr_type(spelling) or spelling)
        return BinaryAttr(fields.get("name"), attr_type, _frozen(fields.get("value")), _other(fields, _ATTR), spelling)

    def _is_new(self, problem: str) -> bool:
        """Entries are written by copying, so a fault is reported where it first occurs."""
        is_new = problem not in self.reported
        self.reported.add(problem)
        return is_new

    def _report(self, at: JsonPath, fault: Finding) -> None:
        """Names the port or attr that `at` leads into, if any."""
        match at:
            case ("op_list", int(number), "inputs" | "outputs" | "attrs" as key, int(index), *_):
                item = self.document["op_list"][number][key][index]
                item = item[0] if isinstance(item, list) and item else item
                name = item.get("name") if isinstance(item, dict) else None
                fault = fault.within(f"{key[:-1]} {f'`{name}`' if isinstance(name, str) else index}")
        self.source.faults.append(fault)

    def _invalid(self, at: JsonPath, message: str, hint: str) -> None:
        if self._is_new(message):
            self._report(at, lints.INVALID_JSON.at(self.locate(at), message, hint).error_if(at[-1:] != ("index",)))
            self.source.unread.append(Note(self.locate(at), message))

    def _fields(self, written: Any, at: JsonPath, known: Mapping[str, type], needed: tuple[str, ...]) -> dict[str, Any]:
        """The object without the values that have the wrong type."""
        if not isinstance(written, dict):
            self._invalid(at, "an object is expected here", f"write an object with `{needed[0]}`")
            return {}
        if len(written) > MOST_NAMES:
            self._invalid(at, f"this object has more than {MOST_NAMES} keys", "remove those that are not needed")
            return {}
        if isinstance(written, RepeatedKeys):
            self._report_repeats(written, at)
        fields = {}
        for key, value in written.items():
            expected = known.get(key, object)
            if type(value) is not expected and expected is not object:
                self._invalid((*at, key), f"`{key}` is not {_TYPE_NAMES[expected]}", "correct the value")
                continue
            fields[key] = value
            if key not in known:
                self._report_unknown(key, at, [name for name in known if name not in written])
            elif key in _CHOICES and value not in _CHOICES[key]:
                self._invalid((*at, key), f"`{value}` is not a `{key}`", did_you_mean(str(value), _CHOICES[key]))
        for key in needed:
            if key not in written:
                self._invalid(at, f"`{key}` is missing", f"add `{key}`")
        return fields

    def _report_unknown(self, key: str, at: JsonPath, absent: list[str]) -> None:
        if key in _RARE_KEYS or key.startswith("_") or not self._is_new(f"key {key}"):
            return
        close = closest(key, absent, cutoff=0.75)
        hint = f"did you mean `{close}`?" if close else "remove it"
        finding = lints.UNKNOWN_JSON_KEY.at(self.locate((*at, key)), f"the build does not read `{key}`", hint)
        self._report(at, finding.error_if(bool(close) or "inputs" in at or "outputs" in at))

    def _report_repeats(self, written: RepeatedKeys, at: JsonPath) -> None:
        for key, first in written.overwritten.items():
            same = first == written[key]
            message = f"`{key}` is given twice" + ("" if same else ", with different values")
            if self._is_new(message):
                related = [Related(self.locate((*at, key), first=True), "this one is ignored")]
                finding = lints.REPEATED_JSON_KEY.at(self.locate((*at, key)), message, "keep one", related)
                self._report(at, finding.error_if(not same and key not in _LABELS))
