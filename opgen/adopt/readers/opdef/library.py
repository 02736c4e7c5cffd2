"""A model of `OpDef` and the objects that it hands out, as the evaluated constructor sees them."""

from dataclasses import dataclass, field, replace
from typing import Any

from opgen.adopt.readers import lints, names
from opgen.adopt.readers.cpp.objects import Library
from opgen.adopt.readers.cpp.values import Enumerator, Native, UnknownEnumerator
from opgen.adopt.readers.opdef.ports import PortObject
from opgen.adopt.readers.opdef.rows import Ports
from opgen.adopt.readers.records import Def, DefAttr, DefPort, Note
from opgen.adopt.readers.source import Source
from opgen.adopt.readers.values import attr_value
from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.flags import DEFAULT_OP_INFO, FLAGS
from opgen.diagnostics import Position, Related

_ENUMS = {
    "Option": "IGNORE OPTIONAL REQUIRED DYNAMIC VIRTUAL",
    "FormatCheckOption": "DEFAULT STRICT",
    "DependScope": "ALL TILING",
    "FollowType": "ALL DTYPE FORMAT SHAPE",
    "CommentSection": "CATEGORY BRIEF CONSTRAINTS RESTRICTIONS SEE THIRDPARTYFWKCOMPAT",
    "ScalarType": "UINT64 INT64 UINT32 INT32 UINT16 INT16 UINT8 INT8 FLOAT32 FLOAT16",
    "HcclServerType": "AICPU AICORE CCU",
}
_CONSTANTS: dict[str, object] = {
    label if enum == "Option" else f"{enum}::{label}": Enumerator(value, label.lower())
    for enum, labels in _ENUMS.items()
    for value, label in enumerate(labels.split())
}
_CONSTANTS |= names.DTYPE_ENUMERATORS | names.FORMAT_ENUMERATORS
# These end GE's enums. Defs use them as "not found".
_CONSTANTS |= {name: UnknownEnumerator(name) for name in ("DT_MAX", "FORMAT_END", "FORMAT_MAX")}

# Reversed, so that `Int` means int and not dtype.
_ATTR_METHODS = {attr_type.opdef: attr_type.name for attr_type in reversed(ATTR_TYPES.values()) if attr_type.opdef}
_FLAG_KEYS = {flag.method: flag.op_info for flag in FLAGS.values()}
_CPU_DEFAULTS = {
    "FlagPartial": "False",
    "ComputeCost": "100",
    "FlagAsync": "False",
    "KernelSo": "libcpu_kernels.so",
    "FunctionName": "RunCpuKernel",
    "UserDefined": "False",
}
_CPU_ENGINES = {
    "AICPU": {"Engine": "DNN_VM_AICPU", "OpKernelLib": "AICPUKernel", **_CPU_DEFAULTS},
    "HostCPU": {"Engine": "DNN_VM_HOST_CPU", "OpKernelLib": "HOSTCPUKernel", **_CPU_DEFAULTS},
}
_INFER_CALLBACKS = ("SetInferShape", "SetInferShapeRange", "SetInferDataType")
_CORE_CALLBACKS = {"SetTiling", "SetCheckSupport", "SetOpSelectFormat", "SetOpSupportInfo", "SetOpSpecInfo"}
_CORE_CALLBACKS |= {"SetParamGeneralize"}
_DEF_METHODS = {"Input", "Output", "Attr", "Comment", "AICore", "MC2", "FormatMatchMode", "EnableFallBack"}
_DEF_METHODS |= {*_CPU_ENGINES, *_INFER_CALLBACKS}


def library_for(source: Source) -> Library:
    """CANN's headers. Faults and notes go to `source`."""

    def unknown_name(name: str, position: Position) -> UnknownEnumerator | None:
        if not name.startswith(("DT_", "FORMAT_")):
            return None
        report = names.no_such_dtype if name.startswith("DT_") else names.no_such_format
        source.faults.append(report(name, position, in_cpp=True))
        return UnknownEnumerator(name)

    return Library(
        _CONSTANTS,
        {
            "OpDef": lambda arguments: OpDef(source, Def(*arguments[:1])),
            "OpAICoreConfig": lambda arguments: (
                ConfigObject.with_defaults(source) if arguments else ConfigObject(source)
            ),
            "ScalarVar": list,
        },
        unknown_name,
    )


def _port(ports: Ports, method: str, name: str, source: Source, position: Position) -> PortObject:
    side = ports.inputs if method == "Input" else ports.outputs
    if name not in side:
        side[name] = PortObject(DefPort(name, position=position), source.faults)
    return side[name]


def _repeated(source: Source, what: str, position: Position, first: Position, effect: str) -> None:
    related = [Related(first, "first here")]
    source.faults.append(lints.REPEATED_DECLARATION.at(position, f"{what} a second time", effect, related))


@dataclass
class AttrObject(Native):
    record: DefAttr

    def call(self, method: str, arguments: list[Any], position: Position) -> "AttrObject":
        match method, arguments:
            case "AttrType", [Enumerator(name=option)]:
                self.record = replace(self.record, required=self.record.required and option != "optional")
            case _, [] if method in _ATTR_METHODS:
                kept = self.record.default if self.record.type == _ATTR_METHODS[method] else None
                self.record = replace(self.record, type=_ATTR_METHODS[method], default=kept)
            case _, [value] if method in _ATTR_METHODS:
                attr_type = _ATTR_METHODS[method]
                self.record = replace(self.record, type=attr_type, default=attr_value(attr_type, value))
            case "Version", [int(version)]:
                self.record = replace(self.record, version=int(version))
            case "Comment", [str(comment)]:
                self.record = replace(self.record, comment=comment or self.record.comment)
            case _:
                super().call(method, arguments, position)
        return self


@dataclass
class ConfigObject(Native):
    source: Source
    items: dict[str, str] = field(default_factory=dict)
    ports: Ports = field(default_factory=Ports)

    assignable = True

    @staticmethod
    def with_defaults(source: Source) -> "ConfigObject":
        return ConfigObject(source, dict(DEFAULT_OP_INFO))

    def copy(self) -> "ConfigObject":
        return ConfigObject(self.source, dict(self.items), self.ports.copy())

    def call(self, method: str, arguments: list[Any], position: Position) -> Native:
        match method, arguments:
            case "Input" | "Output", [str(name)]:
                return _port(self.ports, method, name, self.source, position)
            case _, [int(flag)] if method in _FLAG_KEYS:
                self.items[_FLAG_KEYS[method]] = "true" if flag else "false"
            case "ExtendCfgInfo", [str(key), str(value)]:
                self.items[key] = value
            case _:
                super().call(method, arguments, position)
        return self


class Cpu(Native):
    """`OpAICPUDef` or `OpHostCPUDef`."""

    def __init__(self, engine: str) -> None:
        self.items = {self._key(method): value for method, value in _CPU_ENGINES[engine].items()}

    @staticmethod
    def _key(method: str) -> str:
        return f"opInfo.{method[0].lower()}{method[1:]}"

    def call(self, method: str, arguments: list[Any], position: Position) -> "Cpu":
        match method, arguments:
            case "ExtendCfgInfo", [str(key), str(value)]:
                self.items[key] = value
            case _, [str() | int() as setting] if method in _CPU_ENGINES["AICPU"]:
                self.items[self._key(method)] = setting if isinstance(setting, str) else str(bool(setting))
            case _:
                super().call(method, arguments, position)
        return self


@dataclass
class Core(Native):
    """`OpAICoreDef`."""

    owner: "OpDef"

    def takes_callback(self, method: str) -> bool:
        return method in _CORE_CALLBACKS

    def call(self, method: str, arguments: list[Any], position: Position) -> "Core":
        owner = self.owner
        match method, arguments:
            case "AddConfig", [str(soc)]:
                owner.add_config(soc, ConfigObject.with_defaults(owner.source), position)
            case "AddConfig", [str(soc), ConfigObject() as config]:
                owner.add_config(soc, config.copy(), position)
            case "LaunchWithZeroEleOutputTensors", [int(flag)]:
                owner.record = replace(owner.record, launch_with_empty_outputs=bool(flag))
            case _ if method in _CORE_CALLBACKS:
                owner.add_callback(method, position)
            case _:
                super().call(method, arguments, position)
        return self


@dataclass
class Mc2(Native):
    owner: "OpDef"

    def call(self, method: str, arguments: list[Any], position: Position) -> "Mc2":
        record = self.owner.record
        match method, arguments:
            case "HcclGroup", [str() | list() as given]:
                groups = [given] if isinstance(given, str) else [str(group) for group in given]
                record = replace(record, hccl_groups=tuple(dict.fromkeys([*record.hccl_groups, *groups])))
            case "HcclServerType", [Enumerator(name=server), *soc]:
                record = replace(record, hccl_servers={**record.hccl_servers, "".join(filter(None, soc)): server})
            case _:
                super().call(method, arguments, position)
        self.owner.record = record
        return self


@dataclass
class OpDef(Native):
    """`record` holds all but the ports, attrs and configs, which are still being built."""

    source: Source
    record: Def
    ports: Ports = field(default_factory=Ports)
    attrs: dict[str, AttrObject] = field(default_factory=dict)
    configs: dict[str, tuple[ConfigObject, Position]] = field(default_factory=dict)
    cpus: dict[str, Cpu] = field(default_factory=dict)

    def has(self, method: str) -> bool:
        return method in _DEF_METHODS

    def takes_callback(self, method: str) -> bool:
        return method in _INFER_CALLBACKS

    def call(self, method: str, arguments: list[Any], position: Position) -> Native:
        match method, arguments:
            case "Input" | "Output", [str(name)]:
                port = _port(self.ports, method, name, self.source, position)
                if port.values["dtype"].mode:
                    effect = "CANN merges both into one port: rename or remove one"
                    _repeated(self.source, f"`{name}` is declared", position, port.record.position, effect)
                return port
            case "Attr", [str(name)]:
                if name in self.attrs:
                    effect = "CANN merges both into one attr: rename or remove one"
                    _repeated(self.source, f"`{name}` is declared", position, self.attrs[name].record.position, effect)
                return self.attrs.setdefault(name, AttrObject(DefAttr(name, "bool", position=position)))
            case "AICore", []:
                return Core(self)
            case "MC2", []:
                return Mc2(self)
            case "AICPU" | "HostCPU", []:
                return self.cpus.setdefault(method, Cpu(method))
            case "FormatMatchMode", [Enumerator(name="default" | "strict" as mode)]:
                self.record = replace(self.record, format_match_mode=mode)
            case "EnableFallBack", []:
                self.record = replace(self.record, fallback=True)
            case "Comment", [Enumerator(name=section), str(comment)]:
                self._add_comment(section, comment)
            case _ if method in _INFER_CALLBACKS:
                self.add_callback(method, position)
            case _:
                super().call(method, arguments, position)
        return self

    def _add_comment(self, section: str, comment: str) -> None:
        if comment and not (section == "category" and " " in comment):
            earlier = () if section == "category" else self.record.comments.get(section, ())
            self.record = replace(self.record, comments={**self.record.comments, section: (*earlier, comment)})

    def add_config(self, soc: str, config: ConfigObject, position: Position) -> None:
        if soc in self.configs:
            _repeated(self.source, f"`{soc}` is added", position, self.configs[soc][1], "only the later config counts")
        self.configs[soc] = (config, position)

    def add_callback(self, setter: str, position: Position) -> None:
        self.record = replace(self.record, callbacks=tuple(sorted({*self.record.callbacks, setter})))
        self.source.extras.append(Note(position, f"`{setter}` registers a C++ function"))
