"""The kind `tf_plugin`: tells GE's TensorFlow parser which nodes become this operator.

GE's own `AutoMappingByOpFn` copies every attr of a node under its own name. Only renamed attrs and dynamic ports need
a function of ours.
"""

from collections.abc import Iterator

from opgen.codegen.cpp import string_literal
from opgen.codegen.job import File, Job
from opgen.codegen.plugin_attrs import attr_type


def render(job: Job) -> Iterator[File]:
    op, origins = job.op, job.op.frameworks.tensorflow
    if origins is None:
        return
    counts = [
        f"Counted(k{port.side.title()}, {string_literal(port.name)}, {string_literal(origins.count_of(port))})"
        for port in op.ports
        if port.kind == "dynamic"
    ]
    renames = [
        f"node.{'Require' if attr.required else 'Take'}<{attr_type(job, attr)}>"
        f"({string_literal(attr.name)}, {string_literal(origins.attrs[attr.name])});"
        for attr in op.public_attrs
        if origins.attrs.get(attr.name, attr.name) != attr.name
    ]
    yield job.file(
        "tf_plugin",
        job.path("tf_plugin"),
        "frameworks/tf_plugin.cpp.j2",
        uses=["tf_node"] if counts or renames else [],
        origins=[string_literal(name) for name in origins.ops],
        counts=counts,
        renames=renames,
    )
