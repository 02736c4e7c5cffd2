"""How a plugin reaches its aclnn function, and which input tells it the device."""

from enum import Enum, auto

from opgen.cases.refusals import refuses_every_call
from opgen.codegen.api.obstacles import Obstacle
from opgen.codegen.api.signature import Signature
from opgen.codegen.job import Job
from opgen.spec.model import Port


class Launch(Enum):
    PROJECT = auto()
    """Through the `ACLNN_CMD` of the project's own header."""
    GENERATED = auto()
    """Through the support library, to the kind `op_api`."""
    DERIVED = auto()
    """The same, to the API that the toolkit's `op_build` derives from the def."""


def launch_of(job: Job) -> Launch:
    if job.layout.torch_package:
        return Launch.PROJECT
    return Launch.GENERATED if job.wants("op_api") else Launch.DERIVED


def unlike_derived_api(job: Job) -> list[Obstacle]:
    """What the plugin would pass in another form than a derived API takes. Needs an operator without obstacles."""
    if launch_of(job) is not Launch.DERIVED:
        return []
    signature, found = Signature(job.op), []
    for port in job.op.ports:
        forms = [port, *(soc.own(port) for soc in job.op.socs)]
        reasons = {
            "as a scalar": any(each.scalar for each in forms),
            "as a tensor on the device": any(each.value_depend == "undeclared" for each in forms),
            "in a format that PyTorch's tensors lack": all(port.format_in(row) != "ND" for row in signature.rows),
        }
        found += [
            (port.position, f"the API that the build derives takes `{port.name}` {how}")
            for how, holds in reasons.items()
            if holds
        ]
    return found


def _may_be_empty(signature: Signature, port: Port) -> bool:
    return port.kind == "dynamic" and not refuses_every_call(signature.op, port.name, ())


def device_source(signature: Signature) -> Port:
    """The first input that is sure to hold a tensor. Where none is, the first list must."""
    needed = [port for port, each in signature.inputs.items() if each.form != "integers" and not each.may_be_absent]
    return min(needed, key=lambda port: (_may_be_empty(signature, port), port.kind == "dynamic"))


def optional_lists(signature: Signature) -> list[Port]:
    """The dynamic inputs that a call may leave empty."""
    source = device_source(signature)
    return [port for port in signature.inputs if port != source and _may_be_empty(signature, port)]
