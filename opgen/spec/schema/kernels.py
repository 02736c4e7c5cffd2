"""The schema of the keys that choose kernels."""

from opgen.spec.schema.parts import Schema, either, flag, one_or_more, record, word

KERNEL_KEYS: dict[str, Schema] = {
    "kernel": word(
        "The style of kernel that `value` compiles to, on the SoCs that have both: vector calls on tiles, or `simt` "
        "(single instruction, multiple threads) with a thread for each element. Default: vector where it can.",
        "vector",
        "simt",
    ),
    "host_cpu": either(
        "Also ship the operator for the host's CPU, so that GE, CANN's graph engine, can fold it into constants or run "
        "it there.",
        flag(""),
        record(
            "",
            {
                "builtin": flag("The op type is one of CANN's own, so no prototype is emitted."),
                "languages": one_or_more("The forms to write. Default: [cpp].", word("A form.", "cpp", "python")),
            },
        ),
    ),
}
