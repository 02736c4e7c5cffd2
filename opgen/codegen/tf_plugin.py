"""The kind `tf_plugin`: tells GE's TensorFlow parser which nodes become this operator.

GE's own `AutoMappingByOpFn` copies every attr of a node under its own name. Only what `attrs`, `defaults` and
`formats` say, and dynamic ports, need a function of ours.
"""

from collections.abc import Iterator

from opgen.cann.formats import format_enum
from opgen.codegen.cpp import string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.plugin_attrs import take_statement


def render(job: Job) -> Iterator[File]:
    op, origins = job.op, job.op.frameworks.tensorflow
    if origins is None:
        return
    counts = [
        f"Counted(k{port.side.title()}, {string_literal(port.name)}, {string_literal(origins.count_of(port))})"
        for port in op.ports
        if port.kind == "dynamic"
    ]
    statements = [take_statement(job, taken) for taken in origins.taken(op.public_attrs)]
    statements += (
        f"node.{port.side.title()}Format({string_literal(port.name)}, ge::{format_enum(origins.formats[port.name])});"
        for port in op.ports
        if port.name in origins.formats
    )
    yield job.file(
        "tf_plugin",
        job.path("tf_plugin"),
        "frameworks/tf_plugin.cpp.j2",
        uses=["tf_node"] if counts or statements else [],
        origins=[string_literal(name) for name in origins.ops],
        counts=counts,
        statements=statements,
    )
