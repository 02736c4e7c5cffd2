"""The plugin's functions. `Meta` infers and allocates on its inputs' device, and `Npu` calls it before it launches.

Where the kernel decides a shape, PyTorch gets no Meta function, whose results it would take for exact. The function
is then called `Allocate`, and `Npu` shrinks its results after the launch. Its first parameter asks for the outputs at
their least instead, so that the Python package can give each open dim a size between the two.
"""

from collections.abc import Mapping

from opgen.codegen.api.block import Block, wrapped
from opgen.codegen.api.inference import call_arguments, reads_soc
from opgen.codegen.api.signature import ApiParameter, Signature
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.op_plugin.launch import Launch, device_source
from opgen.codegen.op_plugin.schema import is_nullable
from opgen.codegen.op_plugin.types import FORMS
from opgen.codegen.rules import RuleBody
from opgen.codegen.rules.layout import Brackets, Code, braces, call, text_literal
from opgen.spec.model import Attr, AttrValue, Port


def _declaration(subject: Port | Attr, parameter: ApiParameter) -> str:
    given = FORMS[parameter.form].given
    cpp_type = f"c10::optional<{given}>" if is_nullable(subject) else given
    is_heavy = given in ("at::Tensor", "std::string") or "<" in given
    return f"const {cpp_type}& {parameter.name}" if is_heavy else f"{cpp_type} {parameter.name}"


def _as_list(parameter: ApiParameter) -> Code:
    return call("Present", parameter.name) if parameter.may_be_absent else parameter.name


def _literal(attr: Attr, value: AttrValue) -> Code:
    if isinstance(value, tuple):
        items = (cpp_value(attr.type.removeprefix("list_"), item) for item in value)
        return Brackets(FORMS[attr.type].given + "{", tuple(items), "}")
    return text_literal(str(value)) if attr.type == "string" else cpp_value(attr.type, value)


class Functions:
    """`bodies` has the two functions by their heads, and `by_key` their names by PyTorch's dispatch keys."""

    def __init__(self, signature: Signature, rules: Mapping[str, RuleBody], launch: Launch) -> None:
        self._signature = signature
        self._launch = launch
        self._tensors = [each for each in signature.inputs.values() if each.form != "integers"]
        self._source = device_source(signature)
        self._results = list(signature.outputs.values())
        self._attr_lines = Block()
        self._attrs = {attr: self._attr_value(attr, each) for attr, each in signature.attrs.items()}
        self._first = "Allocate" if signature.resized else "Meta"
        self._least = [signature.claim("least")] if signature.resized else []
        first_head = self._head(self._first, *(f"bool {name}" for name in self._least))
        self.bodies = {first_head: self._meta(rules), self._head("Npu"): self._npu()}
        self.by_key = {"Meta": self._first, "PrivateUse1": "Npu"}

    def _head(self, name: str, *leading: str) -> str:
        given: list[tuple[Port | Attr, ApiParameter]] = [
            *self._signature.inputs.items(),
            *self._signature.attrs.items(),
        ]
        declared = [*leading, *(_declaration(subject, parameter) for subject, parameter in given)]
        types = tuple("at::Tensor" if each.form == "tensor" else "std::vector<at::Tensor>" for each in self._results)
        if len(types) > 1:
            return wrapped("", Brackets("std::tuple<", types, ">")) + "\n" + wrapped("", call(name, *declared))
        return wrapped("", call(f"{types[0] if types else 'void'} {name}", *declared))

    def _local(self, block: Block, cpp_type: str, name: str, code: Code) -> str:
        local = self._signature.claim(name)
        block.statement(f"const {cpp_type.removeprefix('const ')} {local} = ", code)
        return local

    def _attr_value(self, attr: Attr, parameter: ApiParameter) -> str:
        """A name for the attr, with its default applied, of the type that is passed. Adds the locals for that."""
        block, form, default = self._attr_lines, FORMS[attr.type], attr.when_absent
        stem = name = parameter.name
        if attr.type == "dtype":
            otherwise = [] if default is None else [cpp_value("dtype", default, "ge::")]
            return self._local(block, form.passed, f"{stem}_value", call("OP.GeDtype", name, *otherwise))
        if default is not None and is_nullable(attr):
            name = self._local(block, "auto", f"{stem}_or_default", call(f"{stem}.value_or", _literal(attr, default)))
        if form.storage:
            items = self._signature.claim(f"{stem}_items")
            block.call(f"const {form.storage} {items}", f"{name}.begin()", f"{name}.end()")
            name = items
        if form.passed == form.given:
            return name
        return self._local(block, form.passed, f"{stem}_value", f"{name}.c_str()" if attr.type == "string" else name)

    def _start(self) -> Block:
        block = Block()
        block.extend(self._attr_lines)
        return block

    def _device(self, block: Block) -> None:
        parameter = self._signature.inputs[self._source]
        name = parameter.name
        device = f"{name}.device()" if parameter.form == "tensor" else call("OP.DeviceOf", name, text_literal(name))
        block.statement("const at::Device device = ", device)

    def _meta(self, rules: Mapping[str, RuleBody]) -> str:
        signature, block = self._signature, self._start()
        inference = signature.claim("inference")

        def read(parameter: ApiParameter, *assumed: Code) -> Code:
            return call(f"{inference}.Read", _as_list(parameter), *assumed)

        block.call(f"TorchInference {inference}", "OP", *self._least)
        block.call("ArgumentCall call", *call_arguments(signature, read, self._attrs, has_outputs=False))
        if reads_soc(rules):
            block.add("call.SetSoc(SocOfChip(aclrtGetSocName()));")
        dtypes, *shapes = rules
        over_domains = (f"{name}<{domain}>" for name in shapes for domain in ("Int", "SymDim"))
        block.call(f"{inference}.Run", "call", dtypes, *over_domains)
        for port in (port for port in signature.op.outputs if port.in_place):
            block.call("RaiseVersions", signature.of_port(port).name)
        if self._results:
            self._device(block)
            tensors = [
                f"{inference}.Allocate(call, {port.index}, device)" + (".front()" if each.form == "tensor" else "")
                for port, each in signature.outputs.items()
            ]
            block.statement("return ", braces(tensors) if len(tensors) > 1 else tensors[0])
        return block.text()

    def _npu(self) -> str:
        signature, block, names = self._signature, self._start(), tuple(each.name for each in self._results)
        meta = call(self._first, *["false"] * len(self._least), *(each.name for each in signature.given))
        if len(names) > 1:
            block.statement("", Brackets("const auto [", names, "]"), " =")
            block.statement("    ", meta)
        else:
            block.statement(f"const auto {names[0]} = " if names else "", meta)
        self._device(block)
        check = "OP.CheckPassable" if self._launch is Launch.PROJECT else "OP.CheckDevices"
        block.call(check, "device", braces([*map(_as_list, self._tensors), *names]))
        inputs = [self._input(block, port, each) for port, each in signature.inputs.items()]
        attrs = [self._passed(block, each, self._attrs[attr]) for attr, each in signature.attrs.items()]
        results = [self._passed(block, each, each.name) for each in self._results]
        if self._launch is Launch.PROJECT:
            block.call("ACLNN_CMD", f"aclnn{signature.op.op}", *inputs, *attrs, *results)
        else:
            block.call("static const AclnnFunction api", text_literal(f"aclnn{signature.op.op}"))
            block.call("api.Launch", "device", *inputs, *attrs, *results)
        for result, passed in zip(self._results, results, strict=True):
            if result.is_resized:
                block.call("Shrink", result.name, passed)
        if names:
            block.statement("return ", braces(names) if len(names) > 1 else names[0])
        return block.text()

    def _input(self, block: Block, port: Port, parameter: ApiParameter) -> Code:
        op, name = self._signature.op, parameter.name
        if self._launch is Launch.PROJECT and parameter.form == "tensors" and port.index < self._source.index:
            # ACLNN_CMD takes the device from the first tensor or list, and does not look whether that is empty. It
            # passes a handle as it is, and destroys it afterwards.
            handle = self._signature.claim(f"{name}_handle")
            block.statement(f"aclTensorList* const {handle} = ", call("ConvertType", name))
            return handle
        takes_strides = all(soc.own(port).contiguous for soc in op.socs)
        if self._launch is Launch.PROJECT or parameter.form == "integers" or takes_strides:
            return name
        if not any(output.in_place and output.name == port.name for output in op.outputs):
            # Also for `op_api`, which would copy it anyway: a project that msopgen made builds the derived API instead.
            return call("Dense", name)
        if self._launch is Launch.DERIVED:
            block.call("OP.CheckContiguous", name, text_literal(port.name))
        return name

    def _passed(self, block: Block, parameter: ApiParameter, value: str) -> str:
        """A name of the exact type that the launch needs."""
        if parameter.form == "list_float" and self._launch is Launch.PROJECT:
            owner = self._local(block, "auto", f"{parameter.name}_owner", call("OP.ToFloatArray", value))
            return self._local(block, "aclFloatArray*", f"{parameter.name}_array", f"{owner}.get()")
        if parameter.is_resized:
            owner = self._local(block, "auto", f"{parameter.name}_owner", call("KeptHandle", value))
            return self._local(block, "aclTensor*", f"{parameter.name}_handle", f"{owner}.get()")
        if parameter.form == "tensors":
            return self._local(block, "at::TensorList", f"{parameter.name}_list", value)
        return value
