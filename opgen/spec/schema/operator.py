"""The schema of a whole spec."""

from opgen.cann.flags import FLAGS
from opgen.cann.socs import CURRENT_SOCS
from opgen.spec.model.composition import PASSES
from opgen.spec.schema import ports
from opgen.spec.schema.binary import BINARY
from opgen.spec.schema.cases import CASES
from opgen.spec.schema.frameworks import FRAMEWORKS
from opgen.spec.schema.kernels import KERNEL_KEYS
from opgen.spec.schema.parts import (
    SELECTION,
    any_text,
    document,
    either,
    flag,
    list_of,
    named,
    one_or_more,
    record,
    text,
    word,
)
from opgen.spec.schema.tiling import TILING

_FLAGS = {
    name: {
        "description": f"`{entry.method}`: on, off or `unset`. Default: {'on' if entry.default else 'off'}.",
        "type": ["boolean", "string", "null"],
        "enum": [True, False, None, "on", "off", "unset"],
    }
    for name, entry in FLAGS.items()
}
_CONFIG = record(
    "The flags and op-info entries that the def sets for the AI Core, the part of the chip that runs kernels.",
    _FLAGS | {"extend": named("`ExtendCfgInfo` entries, such as `opFile.value`.", any_text("The entry's text."))},
)

_SOC = record(
    "This SoC's own settings. Each replaces the top-level one.",
    {"rows": ports.ROWS, "config": _CONFIG, "binary": BINARY, "inputs": ports.SOC_INPUTS, "outputs": ports.SOC_OUTPUTS},
)
_SOC_NAME = text("A SoC.", sorted(CURRENT_SOCS))
_SOCS = either(
    "The SoCs (chips) that have a kernel: a list, or a map from each to its own settings. Without any, opgen writes "
    "no kernel or tiling.",
    _SOC_NAME,
    list_of("", _SOC_NAME, may_be_empty=True),
    named("", _SOC, most=32) | {"propertyNames": _SOC_NAME},
)

_CHECK = either(
    "A rule, or a rule and a message.",
    any_text(""),
    record("", {"rule": any_text("The condition."), "message": any_text("What a refused caller is told.")}, ("rule",)),
)

_VARIABLES = list_of("The dtype variables.", text("A dtype variable."))
_PROTO = record(
    "The rarer parts of the prototype (`REG_OP`), which declares the operator to graphs.",
    {
        "symbols": either(
            'The variables that become `"T"` symbols with `DATATYPE`, or true for all of `types`. This changes '
            "GE's own dtype inference.",
            flag(""),
            _VARIABLES,
        ),
        "promote": named("Symbols whose dtype is promoted from other symbols (`Promote`).", _VARIABLES),
        "guard": flag("Guard the `REG_OP` with `OPS_PROTO_DEF_<OP>`."),
    },
)

_CALLBACKS = {
    "check_support": "SetCheckSupport",
    "select_format": "SetOpSelectFormat",
    "support_info": "SetOpSupportInfo",
    "spec_info": "SetOpSpecInfo",
    "generalize": "SetParamGeneralize",
}
_OPDEF = record(
    "The rarer parts of the def (`OpDef`), which declares the operator to the build.",
    {
        "strict_formats": flag("The aclnn API matches formats strictly (`FormatMatchMode`)."),
        "fallback": flag("Generate the graph mode's fallback to the aclnn API (`EnableFallBack`)."),
        "launch_when_empty": flag("Launch the kernel even if every output is empty."),
        "own_ports": either(
            "The ports that the def declares outside its SoCs' configs, which by default have the first SoC's rows. "
            "A list gives them rows of their own, `placeholders` gives them `DT_MAX` and `FORMAT_END`, and `none` "
            "declares ports only in the configs.",
            text("", ["none", "placeholders"]),
            ports.ROWS,
        ),
        "hccl_groups": one_or_more("The string attrs that name HCCL groups (`MC2`).", text("An attr.")),
        "hccl_servers": named(
            "The HCCL server type, by SoC or for `default`.", word("A server type.", "aicpu", "aicore", "ccu")
        ),
        "callbacks": record(
            "C++ functions in namespace `ops` that the def declares and you define in a file of your own.",
            {name: text(f"The function for `{method}`.") for name, method in _CALLBACKS.items()},
        ),
        "aicpu": named("Op-info entries for the AI CPU engine, such as `opInfo.engine`.", any_text("The text.")),
    },
)

SPEC_SCHEMA = document(
    "opgen spec",
    record(
        "One CANN operator.",
        {
            "op": text("The op type, such as `AddV2`."),
            "name": text("The operator's folder and the stem of its files. Default: the snake case of `op`."),
            "category": text("The folder that holds the operator's folder, such as `math`."),
            "host_folder": text(
                "For an operator that shares the folder `category` with others: where its host code lies in that "
                "folder. It is `op_host` or a folder below it."
            ),
            "summary": any_text("One sentence on what the operator does, for its README and docstring."),
            "description": any_text("More on what the operator does."),
            "uses": one_or_more("The specs whose operators a `value` calls.", text("A path from this spec's folder.")),
            "types": ports.TYPES,
            "formats": ports.FORMAT_VARIABLES,
            "inputs": ports.INPUTS,
            "outputs": ports.OUTPUTS,
            "attrs": ports.ATTRS,
            "let": named(
                "Names for rules that later ones use, such as `rows: x.shape[0]`. Each is evaluated only when it is "
                "needed.",
                any_text("A rule: one Python expression."),
            ),
            "checks": list_of(
                "Conditions that a call must meet, in order, such as `x.rank >= 1`. They also limit an input's shape.",
                _CHECK,
                may_be_empty=True,
            ),
            "socs": _SOCS,
            "rows": ports.ROWS,
            "unknown_shape_format": word(
                "The default for every port's `unknown_shape_format`. Default: same.", "same", "unset"
            ),
            "config": _CONFIG,
            "binary": BINARY,
            "tiling": TILING,
            **KERNEL_KEYS,
            "passes": one_or_more(
                "For an operator whose `value` calls others: the passes to write for GE, CANN's graph engine. `fuse` "
                "replaces those calls in a graph by this operator, and `decompose` does the reverse.",
                word("A pass.", *PASSES),
            ),
            "frameworks": FRAMEWORKS,
            "proto": _PROTO,
            "opdef": _OPDEF,
            "reference": text(
                "`file.py:function`: a Python function beside the spec that computes every output, for what `value` "
                "cannot say. Tests use it; it yields no kernel."
            ),
            "cases": CASES,
            "generate": SELECTION,
        },
        required=("op",),
    ),
)
