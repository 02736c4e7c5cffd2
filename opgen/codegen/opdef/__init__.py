"""The `OpDef`: the operator's ports with the rows of its first SoC, its attrs, and a config for each SoC.

The build greps this file, so `AddConfig("<soc>"` is literal and on one line, and prose stays out of it. A SoC whose
port differs restates that whole port, as CANN resets what an override leaves out.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from opgen.cann.attrs import ATTR_TYPES
from opgen.cann.flags import FLAGS
from opgen.cann.names import pascal_case
from opgen.codegen.attr_values import cpp_call, needs_cmath
from opgen.codegen.build.definition import def_findings
from opgen.codegen.build.entry import forwarder, with_entry_names
from opgen.codegen.comments import ROWS_COMMENT, WIDTH
from opgen.codegen.cpp import bool_literal, fill, string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.opdef.ports import INDENT, Columns, Setters, as_override, chain, with_placeholders
from opgen.diagnostics import Finding
from opgen.spec.model import Attr, Config, Operator, Port

_DEFAULT_CONFIG = Config({name: flag.default for name, flag in FLAGS.items()}, {})
_CHECK_PARAMETERS = ("const ge::Operator& op", "ge::AscendString& result")
_HOOKS = {
    "check_support": ("SetCheckSupport", _CHECK_PARAMETERS),
    "select_format": ("SetOpSelectFormat", _CHECK_PARAMETERS),
    "support_info": ("SetOpSupportInfo", _CHECK_PARAMETERS),
    "spec_info": ("SetOpSpecInfo", _CHECK_PARAMETERS),
    "generalize": (
        "SetParamGeneralize",
        ("const ge::Operator& op", "const ge::AscendString& config", "ge::AscendString& result"),
    ),
}


@dataclass
class _SharedConfig:
    """The SoCs that one `OpAICoreConfig` serves."""

    config: Config
    overrides: list[Setters]
    socs: list[str] = field(default_factory=list)


def _base_port(op: Operator, port: Port) -> Port:
    """An override cannot take `ValueDepend` away, so the operator's own port has it only if every SoC's does."""
    is_everywhere = all(soc.own(port).declared_value_depend for soc in op.socs)
    return port if is_everywhere else replace(port, value_depend=None)


def _own_ports(op: Operator) -> list[Setters]:
    own = op.opdef.own_ports
    rows = own if isinstance(own, tuple) else op.socs[0].rows if op.socs else op.rows
    chains = [chain(op, _base_port(op, port), rows) for port in op.ports if own != "none"]
    return list(map(with_placeholders, chains)) if own == "placeholders" else chains


def _shared_configs(op: Operator, base: list[Setters]) -> list[_SharedConfig]:
    configs: list[_SharedConfig] = []
    for soc in op.socs:
        chains = [chain(op, port, soc.rows) for port in soc.ports]
        pairs = zip(chains, base, strict=True)
        overrides = [as_override(own, inherited) for own, inherited in pairs if own != inherited] if base else chains
        shared = next((other for other in configs if (other.config, other.overrides) == (soc.config, overrides)), None)
        if shared is None:
            shared = _SharedConfig(soc.config, overrides)
            configs.append(shared)
        shared.socs.append(soc.name)
    return configs


def _statement(subject: str, calls: list[str]) -> str:
    """A chain of calls: on one line if it fits, else one call a line."""
    one_line = f"{INDENT}{subject}.{'.'.join(calls)};"
    if len(one_line) <= WIDTH:
        return one_line
    return f"{INDENT}{subject}." + f"\n{INDENT}    .".join(calls) + ";"


def _extend(key: str, value: str) -> str:
    return f"ExtendCfgInfo({string_literal(key)}, {string_literal(value)})"


def _config_block(shared: _SharedConfig, columns: Columns, is_alone: bool) -> list[str]:
    if shared.config == _DEFAULT_CONFIG and not shared.overrides:
        return [f"{INDENT}this->AICore().AddConfig({string_literal(soc)});" for soc in shared.socs]
    suffix = pascal_case(shared.socs[0])
    name = "aicoreConfig" if is_alone else f"config{suffix}"
    flags = shared.config.flags
    calls = [f"{flag.method}({bool_literal(flags[key])})" for key, flag in FLAGS.items() if key in flags]
    calls += [_extend(key, value) for key, value in shared.config.extend.items()]
    return [
        *columns.declare(shared.overrides, suffix),
        f"{INDENT}OpAICoreConfig {name};",
        *(columns.statement(f"{name}.", override) for override in shared.overrides),
        *([_statement(name, calls)] if calls else []),
        *(f"{INDENT}this->AICore().AddConfig({string_literal(soc)}, {name});" for soc in shared.socs),
    ]


def _attr_statement(attr: Attr) -> str:
    subject = f"{INDENT}this->Attr({string_literal(attr.name)}).AttrType({'REQUIRED' if attr.required else 'OPTIONAL'})"
    method = f".{ATTR_TYPES[attr.type].opdef}("
    closing = f").Version({attr.since});" if attr.since else ");"
    if attr.default is None:
        return subject + method + closing
    one_line = cpp_call(subject + method, attr.type, attr.default, closing, "ge::")
    if len(one_line) <= WIDTH:
        return one_line
    return f"{subject}\n" + cpp_call(f"{INDENT}    {method}", attr.type, attr.default, closing, "ge::")


def _extra_statements(op: Operator) -> Iterator[str]:
    extras = op.opdef
    for hook, function in extras.callbacks.items():
        yield f"{INDENT}this->AICore().{_HOOKS[hook][0]}({function});"
    if extras.launch_when_empty:
        yield f"{INDENT}this->AICore().LaunchWithZeroEleOutputTensors(true);"
    if extras.aicpu:
        yield _statement("this->AICPU()", [_extend(key, value) for key, value in extras.aicpu.items()])
    groups = [string_literal(group) for group in extras.hccl_groups]
    if len(groups) == 1:
        yield f"{INDENT}this->MC2().HcclGroup({groups[0]});"
    elif groups:
        yield fill(f"{INDENT}this->MC2().HcclGroup({{", groups, "});")
    for soc, server in extras.hccl_servers.items():
        where = "" if soc == "default" else f", {string_literal(soc)}"
        yield f"{INDENT}this->MC2().HcclServerType(HcclServerType::{server.upper()}{where});"
    if extras.strict_formats:
        yield f"{INDENT}this->FormatMatchMode(FormatCheckOption::STRICT);"
    if extras.fallback:
        yield f"{INDENT}this->EnableFallBack();"


def _callback_declarations(op: Operator) -> list[str]:
    declarations = (
        fill(f"ge::graphStatus {name}(", _HOOKS[hook][1], ");") for hook, name in op.opdef.callbacks.items()
    )
    return list(dict.fromkeys(declarations))


def render(job: Job) -> Iterator[File | Finding]:
    yield from def_findings(job)
    yield from forwarder(job)
    op = with_entry_names(job)
    base = _own_ports(op)
    configs = _shared_configs(op, base)
    columns = Columns([*base, *(override for shared in configs for override in shared.overrides)])
    declarations = columns.declare(base)
    blocks = [
        [columns.statement("this->", each) for each in base],
        [_attr_statement(attr) for attr in op.public_attrs if ATTR_TYPES[attr.type].opdef],
        *(_config_block(shared, columns, is_alone=len(configs) == 1) for shared in configs),
        list(_extra_statements(op)),
    ]
    yield job.file(
        "def",
        job.path("def"),
        "opdef/def.cpp.j2",
        needs_cmath=any(needs_cmath(attr.default) for attr in op.public_attrs),
        callbacks=_callback_declarations(op),
        columns=declarations,
        rows_comment=ROWS_COMMENT,
        blocks=["\n".join(block) for block in blocks if block],
    )
