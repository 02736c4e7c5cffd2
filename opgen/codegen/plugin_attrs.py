"""How the plugins for TensorFlow and ONNX set attrs."""

from opgen.cann.attrs import ATTR_TYPES
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.cpp import string_literal
from opgen.codegen.job import Job
from opgen.spec.model import Attr
from opgen.spec.model.frameworks import Taken

_SCALARS = {"int": "int64_t", "float": "float", "bool": "bool", "string": "ge::AscendString"}


def _attr_type(job: Job, attr: Attr) -> str:
    """A prototype that the toolkit derives from the def has an int for a dtype."""
    scalars = _SCALARS | {"dtype": "ge::DataType" if "proto" in job.layout.kinds else "DtypeNumber"}
    element = ATTR_TYPES[attr.type].element
    return f"std::vector<{scalars[element]}>" if element else scalars[attr.type]


def take_statement(job: Job, taken: Taken) -> str:
    arguments = [string_literal(name) for name in (taken.attr.name, taken.source) if name]
    if taken.default is not None:
        arguments.append(cpp_value(taken.attr.type, taken.default, "ge::"))
    method = "Give" if not taken.source else "Require" if taken.required else "Take"
    return f"node.{method}<{_attr_type(job, taken.attr)}>({', '.join(arguments)});"
