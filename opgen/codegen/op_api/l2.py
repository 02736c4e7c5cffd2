"""`op_api/aclnn_<name>.h` and `.cpp`: the two phases of the public API.

The first phase checks the whole call before it queues anything, then wraps L0 in copies from and to strided tensors.
"""

from collections.abc import Iterator

from opgen.codegen.api.block import Block, is_null, not_null, wrapped
from opgen.codegen.api.signature import ApiParameter, Signature, keeps_strides
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.job import File, Job
from opgen.codegen.op_api import l0
from opgen.codegen.rules.layout import Brackets, Code, braces, call, text_literal
from opgen.codegen.support import NAMESPACE
from opgen.spec.model import Attr, Port

_EXECUTOR = "uniqueExecutor.get()"
_SECOND_PHASE = ("void* workspace", "uint64_t workspaceSize", "aclOpExecutor* executor", "aclrtStream stream")


def _documentation(signature: Signature) -> list[str]:
    op = signature.op
    written = {signature.of_port(port) for port in op.outputs}
    subjects: dict[Port | Attr, ApiParameter] = {}
    for group in (signature.inputs, signature.attrs, signature.outputs):
        subjects.update(group.items())
    lines = [*([op.summary, ""] if op.summary else []), "Checks a call, and gives its workspace size and executor.", ""]
    for subject, parameter in subjects.items():
        direction = "in"
        if parameter in written:
            direction = "in,out" if parameter in signature.given else "out"
        note = "May be null." if parameter.may_be_absent and parameter.is_pointer else ""
        if isinstance(subject, Port) and subject.max_shape and parameter.is_resized:
            note = f"Contiguous, with the shape {subject.max_shape.one_line}. The second phase sets its real shape."
        lines.append(" ".join(filter(None, (f"@param [{direction}] {parameter.name}", subject.doc.strip(), note))))
    return [f" * {line}".rstrip() for line in cpp_comment_lines("\n".join(lines), WIDTH - 3)]


def _is_copied(signature: Signature, port: Port) -> bool:
    """A kernel writes a resized output where it lies, and if it keeps strides, one that is in place."""
    is_strided = port.in_place and keeps_strides(signature.op, signature.op.input(port.name))
    return not (is_strided or port in signature.resized)


class _FirstPhase:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._op = signature.op
        self.block = Block()
        self._open()
        for attr, parameter in signature.attrs.items():
            self._complete(attr, parameter.name)
        self._check()
        self._targets = {port: self._target(port) for port in self._op.outputs if _is_copied(signature, port)}
        for port, parameter in signature.inputs.items():
            if parameter.form != "integers" and not keeps_strides(self._op, port):
                self._make_contiguous(parameter)
        self._launch()

    def _open(self) -> None:
        given = call("DFX_IN", *(each.name for each in self._signature.given))
        written = call("DFX_OUT", *(self._signature.of_port(port).name for port in self._op.outputs))
        self.block.call("L2_DFX_PHASE_1", f"aclnn{self._op.op}", given, written)
        for each in self._signature.parameters:
            if each.is_pointer and not each.may_be_absent:
                is_list = each.form == "tensors"
                holds = call(f"{NAMESPACE}::IsWhole", each.name) if is_list else not_null(each.name)
                message = text_literal(f"{each.name} must not be{' or hold' if is_list else ''} null.")
                self.block.call("CHECK_COND", holds, "ACLNN_ERR_PARAM_NULLPTR", message)
        self.block.add(
            "auto uniqueExecutor = CREATE_EXECUTOR();",
            "CHECK_RET(uniqueExecutor.get() != nullptr, ACLNN_ERR_INNER_CREATE_EXECUTOR);",
        )

    def _assign(self, name: str, code: Code) -> None:
        self.block.statement(f"{name} = ", code)
        self.block.call("CHECK_RET", not_null(name), "ACLNN_ERR_INNER_NULLPTR")

    def _complete(self, attr: Attr, name: str) -> None:
        """Gives a null attr its default."""
        default = attr.when_absent
        if attr.type.startswith("list_"):
            items = default if isinstance(default, tuple) else ()
            otherwise = braces(cpp_value(attr.type.removeprefix("list_"), item, "ge::") for item in items)
            self._assign(name, call(f"{NAMESPACE}::Keep", name, otherwise, _EXECUTOR))
        elif isinstance(default, str) and attr.type == "string":
            with self.block.when(is_null(name)):
                self.block.statement(f"{name} = ", text_literal(default))

    def _check(self) -> None:
        block = self.block
        block.add("")
        names = (each.name for each in self._signature.parameters)
        block.statement("auto call = ", call(f"{self._op.op}Api::Resolve", *names))
        accepted = call("call.AcceptedWithOutputs", text_literal(f"aclnn{self._op.op}"))
        block.call("CHECK_RET", accepted, "ACLNN_ERR_PARAM_INVALID")
        if self._op.outputs and not self._op.opdef.launch_when_empty:
            with block.when("call.AreOutputsEmpty()"):
                block.add(f"return {NAMESPACE}::FinishWithoutKernel(uniqueExecutor, workspaceSize, executor);")
        block.add("")

    def _target(self, port: Port) -> str:
        """The caller's tensor for an output. The parameter of one in place is about to name a contiguous copy."""
        name = self._signature.of_port(port).name
        if not port.in_place:
            return name
        target = self._signature.claim(f"{name}_target")
        self.block.statement(f"const auto* {target} = ", name)
        return target

    def _make_contiguous(self, parameter: ApiParameter) -> None:
        function = f"{NAMESPACE}::ContiguousList" if parameter.form == "tensors" else "l0op::Contiguous"
        code = call(function, parameter.name, _EXECUTOR)
        with self.block.when(not_null(parameter.name) if parameter.may_be_absent else None):
            self._assign(parameter.name, code)

    def _launch(self) -> None:
        signature, block = self._signature, self.block
        launch = call(f"l0op::{self._op.op}", *(each.name for each in l0.parameters(signature)), _EXECUTOR)
        results = {port: signature.claim(f"{signature.of_port(port).name}_result") for port in self._op.outputs}
        if not results:
            block.statement("const bool queued = ", launch)
            block.add("CHECK_RET(queued, ACLNN_ERR_INNER);")
            return
        names = tuple(results.values())
        if len(names) == 1:
            block.statement(f"const auto* {names[0]} = ", launch)
        else:
            block.statement("", Brackets("const auto [", names, "]"), " =")
            block.statement("    ", launch)
        # L0 gives all of its results or none.
        block.call("CHECK_RET", not_null(names[0]), "ACLNN_ERR_INNER_NULLPTR")
        for port, target in self._targets.items():
            copy = call(f"{NAMESPACE}::CopyOut", results[port], target, _EXECUTOR)
            block.call("CHECK_RET", copy, "ACLNN_ERR_INNER_NULLPTR")


def _heads(signature: Signature, prefix: str, end: str) -> list[str]:
    name = f"{prefix}aclnnStatus aclnn{signature.op.op}"
    first = (
        *(each.declaration for each in signature.parameters),
        "uint64_t* workspaceSize",
        "aclOpExecutor** executor",
    )
    return [wrapped("", call(f"{name}GetWorkspaceSize", *first), end), wrapped("", call(name, *_SECOND_PHASE), end)]


def files(job: Job, signature: Signature) -> Iterator[File]:
    yield job.file(
        "op_api",
        job.path("l2_header"),
        "op_api/l2.h.j2",
        heads=_heads(signature, "ACLNN_API ", ";"),
        documentation=_documentation(signature),
    )
    body = _FirstPhase(signature).block.text()
    yield job.file("op_api", job.path("l2"), "op_api/l2.cpp.j2", heads=_heads(signature, "", ""), body=body)
