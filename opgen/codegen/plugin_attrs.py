"""The C++ types in which the plugins for TensorFlow and ONNX set attrs."""

from opgen.cann.attrs import ATTR_TYPES
from opgen.codegen.job import Job
from opgen.spec.model import Attr

_SCALARS = {"int": "int64_t", "float": "float", "bool": "bool", "string": "ge::AscendString"}


def attr_type(job: Job, attr: Attr) -> str:
    """A prototype that the toolkit derives from the def has an int for a dtype."""
    scalars = _SCALARS | {"dtype": "ge::DataType" if "proto" in job.layout.kinds else "DtypeNumber"}
    element = ATTR_TYPES[attr.type].element
    return f"std::vector<{scalars[element]}>" if element else scalars[attr.type]
