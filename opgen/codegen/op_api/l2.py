"""`op_api/aclnn_<name>.h` and `.cpp`: the two phases of the public API.

The first phase checks the whole call before it queues anything, then wraps L0 in copies from and to strided tensors.
"""

from collections.abc import Iterator

from opgen.codegen.api.block import Block, braces, is_null, not_null, wrapped
from opgen.codegen.api.inference import CallReader
from opgen.codegen.api.signature import ApiParameter, Signature, keeps_strides
from opgen.codegen.attr_values import cpp_value, needs_cmath
from opgen.codegen.comments import WIDTH, cpp_comment_lines
from opgen.codegen.job import File, Job
from opgen.codegen.op_api import l0
from opgen.codegen.op_api.common import for_each_tensor, has_formats
from opgen.codegen.rules.layout import Brackets, Code, call, text_literal
from opgen.spec.model import Attr, Port

_EXECUTOR = "uniqueExecutor.get()"
_SECOND_PHASE = ("void* workspace", "uint64_t workspaceSize", "aclOpExecutor* executor", "aclrtStream stream")
# By attr type: the word in the array's name, and the type of its items.
_ARRAYS = {
    "list_int": ("Int", "int64_t"),
    "list_dtype": ("Int", "int64_t"),
    "list_float": ("Float", "float"),
    "list_bool": ("Bool", "bool"),
}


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
        lines.append(" ".join(filter(None, (f"@param [{direction}] {parameter.name}", subject.doc.strip(), note))))
    return [f" * {line}".rstrip() for line in cpp_comment_lines("\n".join(lines), WIDTH - 3)]


def _shape_checks(signature: Signature) -> str:
    block, reader = Block(), CallReader(signature, has_outputs=True)
    for port in signature.op.outputs:
        parameter = signature.of_port(port)
        with block.when(not_null(f"args.{parameter.name}") if parameter.may_be_absent else None):
            block.call(
                "CheckShapes", "problem", reader.tensors(port), f"outputs[{port.index}]", text_literal(port.name)
            )
    return block.text()


def _is_copied(signature: Signature, port: Port) -> bool:
    """A kernel that keeps strides writes an in-place output where it lies."""
    return not (port.in_place and keeps_strides(signature.op, signature.op.input(port.name)))


class _FirstPhase:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._op = signature.op
        self.block = Block()
        self._open()
        for attr, parameter in signature.attrs.items():
            self._complete(attr, parameter.name)
        self._check()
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
                holds = call("api::IsWhole", each.name) if is_list else not_null(each.name)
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
        if attr.type in _ARRAYS:
            items = default if isinstance(default, tuple) else ()
            otherwise = braces(cpp_value(attr.type.removeprefix("list_"), item, "ge::") for item in items)
            self._assign(name, call("api::Keep", name, otherwise, _EXECUTOR))
        elif isinstance(default, str) and attr.type == "string":
            with self.block.when(is_null(name)):
                self.block.statement(f"{name} = ", text_literal(default))

    def _check(self) -> None:
        block = self.block
        block.add("")
        block.statement("const api::Call args = ", braces(each.name for each in self._signature.parameters))
        block.add("api::Outputs outputs;", "std::string problem;")
        if self._op.outputs:
            with block.when("api::Resolve(args, outputs, problem) != nullptr"):
                block.add("api::CheckOutputs(args, outputs, problem);")
        else:
            block.add("api::Resolve(args, outputs, problem);")
        block.add('CHECK_COND(problem.empty(), ACLNN_ERR_PARAM_INVALID, "%s", problem.c_str());')
        if _skips_empty_calls(self._signature):
            with block.when("api::AreEmpty(outputs)"):
                block.add("*workspaceSize = 0;", "uniqueExecutor.ReleaseTo(executor);", "return ACLNN_SUCCESS;")
        block.add("")

    def _make_contiguous(self, parameter: ApiParameter) -> None:
        code = for_each_tensor(parameter, _EXECUTOR, lambda tensor: call("l0op::Contiguous", tensor, _EXECUTOR))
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
        for port, result in results.items():
            if _is_copied(signature, port):
                copy = call("api::CopyOut", result, f"args.{signature.of_port(port).name}", _EXECUTOR)
                block.call("CHECK_RET", copy, "ACLNN_ERR_INNER_NULLPTR")


def _skips_empty_calls(signature: Signature) -> bool:
    return bool(signature.op.outputs) and not signature.op.opdef.launch_when_empty


def _heads(signature: Signature, prefix: str, end: str) -> list[str]:
    name = f"{prefix}aclnnStatus aclnn{signature.op.op}"
    first = (
        *(each.declaration for each in signature.parameters),
        "uint64_t* workspaceSize",
        "aclOpExecutor** executor",
    )
    return [wrapped("", call(f"{name}GetWorkspaceSize", *first), end), wrapped("", call(name, *_SECOND_PHASE), end)]


def files(job: Job, signature: Signature) -> Iterator[File]:
    op = job.op
    yield job.file(
        "op_api",
        f"op_api/aclnn_{op.name}.h",
        "op_api/l2.h.j2",
        heads=_heads(signature, "ACLNN_API ", ";"),
        documentation=_documentation(signature),
    )
    helpers = job.text(
        "op_api/l2_helpers.j2",
        has_lists=any(each.form == "tensors" for each in signature.parameters),
        arrays=list(dict.fromkeys(_ARRAYS[attr.type] for attr in op.attrs if attr.type in _ARRAYS)),
        shape_checks=_shape_checks(signature),
        skips_empty_calls=_skips_empty_calls(signature),
        copied={signature.of_port(port).form for port in op.outputs if _is_copied(signature, port)},
        has_formats=has_formats(signature),
    )
    yield job.file(
        "op_api",
        f"op_api/aclnn_{op.name}.cpp",
        "op_api/l2.cpp.j2",
        needs_cmath=any(needs_cmath(attr.when_absent) for attr in op.attrs if attr.type in _ARRAYS),
        helpers=helpers.strip(),
        heads=_heads(signature, "", ""),
        body=_FirstPhase(signature).block.text(),
    )
