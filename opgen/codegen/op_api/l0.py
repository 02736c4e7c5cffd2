"""`op_api/<name>.h` and `.cpp`: `l0op::<Op>`, which other operators' APIs may call too.

opbase hands attrs to tiling by position and in the type that they have here, so a float attr is narrowed first.
"""

from collections.abc import Iterator

from opgen.codegen.api.block import Block, not_null, wrapped
from opgen.codegen.api.inference import is_told_by_caller
from opgen.codegen.api.signature import ACLNN_TYPES, ApiParameter, Signature, keeps_strides
from opgen.codegen.job import File, Job
from opgen.codegen.rules.layout import Brackets, Code, braces, call, text_literal
from opgen.codegen.support import NAMESPACE
from opgen.spec.model import Port


def parameters(signature: Signature) -> list[ApiParameter]:
    """Before the executor."""
    told = [parameter for port, parameter in signature.outputs.items() if is_told_by_caller(signature.op, port)]
    return [*signature.given, *told]


def _head(signature: Signature) -> str:
    op = signature.op
    declared = [*(parameter.declaration for parameter in parameters(signature)), "aclOpExecutor* executor"]
    types = tuple(ACLNN_TYPES[signature.of_port(port).form] for port in op.outputs)
    if len(types) > 1:
        return wrapped("", Brackets("std::tuple<", types, ">")) + "\n" + _declarator(op.op, declared)
    return _declarator(f"{types[0] if types else 'bool'} {op.op}", declared)


def _declarator(name: str, declared: list[str]) -> str:
    # The header puts a semicolon after it.
    return wrapped("", call(name, *declared), ";").removesuffix(";")


class _Body:
    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._op = signature.op
        self.block = Block()
        self._resolve()
        for port, parameter in signature.inputs.items():
            self._prepare(port, parameter)
        self._launch([self._output(port) for port in self._op.outputs])

    def _resolve(self) -> None:
        block, taken = self.block, parameters(self._signature)
        if taken:
            block.call("L0_DFX", self._op.op, *(each.name for each in taken))
        fields = (each.name if each in taken else "nullptr" for each in self._signature.parameters)
        # The kernel writes into the caller's own tensor for a resized output, so that must have the room.
        resized = self._signature.resized
        declared, accepted = ("auto", "call.AcceptedWithOutputs") if resized else ("const auto", "call.Accepted")
        block.statement(f"{declared} call = ", call(f"{self._op.op}Api::Resolve", *fields))
        block.call("CHECK_RET", call(accepted, text_literal(self._op.op)), "{}")
        block.add("")

    def _prepare(self, port: Port, parameter: ApiParameter) -> None:
        """Replaces an input that the kernel cannot take as it is given."""
        if parameter.form == "integers":
            return
        if keeps_strides(self._op, port):
            view = "WithStrides"
        elif self._signature.assumed_format(port) != "ND":
            view = "WithFormat"
        else:
            return
        code = call(f"{NAMESPACE}::{view}", parameter.name, f"call.Format({port.index})", "executor")
        with self.block.when(not_null(parameter.name) if parameter.may_be_absent else None):
            self._assign("", parameter.name, code)

    def _assign(self, declared_type: str, name: str, code: Code) -> str:
        self.block.statement(f"{declared_type} {name} = ".lstrip(), code)
        self.block.call("CHECK_RET", not_null(name), "{}")
        return name

    def _input(self, port: Port, parameter: ApiParameter) -> str:
        if parameter.form != "integers":
            return parameter.name
        local = self._signature.claim(f"{parameter.name}_tensor")
        code = call("executor->ConvertToTensor", parameter.name, f"call.Dtype({port.index})")
        if not parameter.may_be_absent:
            return self._assign("const aclTensor*", local, code)
        self.block.add(f"const aclTensor* {local} = nullptr;")
        with self.block.when(not_null(parameter.name)):
            return self._assign("", local, code)

    def _output(self, port: Port) -> str:
        parameter = self._signature.of_port(port)
        if parameter.is_resized:
            self.block.call(f"{NAMESPACE}::StoreAsViewed", parameter.name)
        if port.in_place or parameter.is_resized:
            return parameter.name
        code = call(
            "call.AllocateList" if parameter.form == "tensors" else "call.Allocate", str(port.index), "executor"
        )
        return self._assign(ACLNN_TYPES[parameter.form], self._signature.claim(f"{parameter.name}_result"), code)

    def _out_shapes(self) -> list[Code]:
        """Adds the one tensor in which the kernel reports every shape that it decides."""
        ports = self._signature.resized
        if not ports:
            return []
        code = call(f"{NAMESPACE}::AllocateShapes", str(len(ports)), "executor")
        local = self._assign("aclTensor*", self._signature.claim("shape_out"), code)
        return [call("OP_OUTSHAPE", braces([local, str(port.index)])) for port in ports]

    def _launch(self, outputs: list[str]) -> None:
        inputs = [self._input(port, parameter) for port, parameter in self._signature.inputs.items()]
        attrs = [
            f"static_cast<float>({each.name})" if each.form == "float" else each.name
            for each in self._signature.attrs.values()
        ]
        groups = {"OP_INPUT": inputs, "OP_OUTPUT": outputs, "OP_ATTR": attrs}
        arguments = [*(call(macro, *names) for macro, names in groups.items() if names), *self._out_shapes()]
        self.block.statement(
            "const aclnnStatus status = ", call("ADD_TO_LAUNCHER_LIST_AICORE", self._op.op, *arguments)
        )
        self.block.add(
            'OP_CHECK(status == ACLNN_SUCCESS, OP_LOGE(ACLNN_ERR_INNER, "The kernel could not be queued."), return {});'
        )
        self.block.statement("return ", braces(outputs) if len(outputs) > 1 else outputs[0] if outputs else "true")


def files(job: Job, signature: Signature) -> Iterator[File]:
    head = _head(signature)
    yield job.file("op_api", job.path("l0_header"), "op_api/l0.h.j2", head=head, resized=bool(signature.resized))
    yield job.file("op_api", job.path("l0"), "op_api/l0.cpp.j2", head=head, body=_Body(signature).block.text())
