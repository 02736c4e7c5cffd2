"""The plugin's functions. `Meta` and `Npu` gather their arguments in a `Call`, for which `MakeOutputs` allocates."""

from opgen.codegen.api.block import Block, braces, wrapped
from opgen.codegen.api.signature import ApiParameter, Signature
from opgen.codegen.attr_values import cpp_value
from opgen.codegen.op_plugin.schema import is_nullable
from opgen.codegen.op_plugin.types import FORMS, has_meta_only_dtype
from opgen.codegen.rules.layout import Brackets, Code, call, text_literal
from opgen.spec.model import Attr, AttrValue, Port


def _declaration(subject: Port | Attr, parameter: ApiParameter) -> str:
    given = FORMS[parameter.form].given
    cpp_type = f"c10::optional<{given}>" if is_nullable(subject) else given
    is_heavy = given in ("at::Tensor", "std::string") or "<" in given
    return f"const {cpp_type}& {parameter.name}" if is_heavy else f"{cpp_type} {parameter.name}"


def _field(subject: Port | Attr, parameter: ApiParameter) -> str:
    passed = FORMS[parameter.form].passed
    cpp_type = f"c10::optional<{passed}>" if isinstance(subject, Port) and parameter.may_be_absent else passed
    return f"{cpp_type} {parameter.name}"


def _literal(attr: Attr, value: AttrValue) -> Code:
    if isinstance(value, tuple):
        items = (cpp_value(attr.type.removeprefix("list_"), item) for item in value)
        return Brackets(FORMS[attr.type].given + "{", tuple(items), "}")
    return text_literal(str(value)) if attr.type == "string" else cpp_value(attr.type, value)


class Functions:
    """The pieces of C++ that templates/op_plugin/code.j2 lays out."""

    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        self._tensors = [each for each in signature.inputs.values() if each.form != "integers"]
        self._needed = [each for each in self._tensors if not each.may_be_absent]
        self._results = list(signature.outputs.values())
        given: list[tuple[Port | Attr, ApiParameter]] = [*signature.inputs.items(), *signature.attrs.items()]
        declared = [_declaration(subject, parameter) for subject, parameter in given]

        self.fields = [_field(subject, parameter) for subject, parameter in given]
        self.has_optional_tensor = len(self._needed) < len(self._tensors)
        self.has_meta_only_dtype = has_meta_only_dtype(signature.op)
        self.has_dtype_default = any(attr.type == "dtype" and not attr.required for attr in signature.attrs)
        self.written = [signature.of_port(port).name for port in signature.op.outputs if port.in_place]
        self.allocates = bool(self._results)
        self.result_type = self._result_type()
        self.heads = {name: wrapped("", call(f"Result {name}", *declared)) for name in ("Meta", "Npu")}
        self.gather = self._gather()
        self.make_outputs = self._make_outputs()
        self.launch = self._launch()

    def _result_type(self) -> str:
        types = tuple("at::Tensor" if each.form == "tensor" else "std::vector<at::Tensor>" for each in self._results)
        result = Brackets("std::tuple<", types, ">") if len(types) > 1 else types[0] if types else "void"
        return wrapped("using Result = ", result, ";")

    def _gather(self) -> str:
        block = Block()
        inputs = [each.name for each in self._signature.inputs.values()]
        attrs = [self._attr_value(attr, each.name, block) for attr, each in self._signature.attrs.items()]
        block.statement("const Call args = ", braces([*inputs, *attrs]))
        return block.text()

    def _attr_value(self, attr: Attr, name: str, block: Block) -> Code:
        """The attr as `Call` holds it. Adds the locals that this takes."""
        default, stem = attr.when_absent, name
        if attr.type == "dtype":
            return (
                call("GeDtype", name) if default is None else call("GeDtype", name, cpp_value("dtype", default, "ge::"))
            )
        if default is not None and is_nullable(attr):
            name = self._signature.claim(f"{stem}_or_default")
            block.statement(f"const auto {name} = ", call(f"{stem}.value_or", _literal(attr, default)))
        if storage := FORMS[attr.type].storage:
            items = self._signature.claim(f"{stem}_items")
            block.call(f"const {storage} {items}", f"{name}.begin()", f"{name}.end()")
            return items
        return f"{name}.c_str()" if attr.type == "string" else name

    def _first_tensor(self, block: Block, parameter: ApiParameter) -> str:
        if parameter.form == "tensor":
            return f"args.{parameter.name}"
        message = text_literal(f": {parameter.name} must hold a tensor")
        block.call("TORCH_CHECK", f"!args.{parameter.name}.empty()", "NAME", message)
        return f"args.{parameter.name}.front()"

    def _make_outputs(self) -> str:
        block = Block()
        block.add("Outputs outputs;", "const std::string problem = Infer(args, outputs);")
        block.add('TORCH_CHECK(problem.empty(), NAME, ": ", problem);')
        for name in self.written:
            block.call("RaiseVersions", f"args.{name}")
        if self._results:
            # A single tensor is always there, while a list may be empty.
            anchor = next((each for each in self._needed if each.form == "tensor"), self._needed[0])
            block.statement("const at::Device device = ", f"{self._first_tensor(block, anchor)}.device()")
            tensors = [
                f"Allocate(outputs[{port.index}], device)" + (".front()" if each.form == "tensor" else "")
                for port, each in self._signature.outputs.items()
            ]
            block.statement("return ", braces(tensors) if len(tensors) > 1 else tensors[0])
        return block.text()

    def _launch(self) -> str:
        block, names = Block(), tuple(each.name for each in self._results)
        if len(names) > 1:
            block.statement("", Brackets("const auto [", names, "]"), " = MakeOutputs(args);")
        else:
            block.add(f"const Result {names[0]} = MakeOutputs(args);" if names else "MakeOutputs(args);")
        # ACLNN_CMD takes the device from the first of these, and does not look whether a list is empty.
        block.statement("const at::Device device = ", f"{self._first_tensor(block, self._needed[0])}.device()")
        for each in self._tensors:
            field = f"args.{each.name}"
            block.call("CheckPassable", call("Present", field) if each.may_be_absent else field, "device")
        for name in names if self.has_meta_only_dtype else ():
            block.call("CheckPassable", name, "device")
        given = [self._passed(block, each, f"args.{each.name}") for each in self._signature.given]
        results = [self._passed(block, each, each.name) for each in self._results]
        block.call("ACLNN_CMD", f"aclnn{self._signature.op.op}", *given, *results)
        if names:
            block.statement("return ", braces(names) if len(names) > 1 else names[0])
        return block.text()

    def _passed(self, block: Block, parameter: ApiParameter, value: str) -> str:
        """A name of the exact type that `ACLNN_CMD` needs."""
        if parameter.form == "list_float":
            owner, array = (self._signature.claim(f"{parameter.name}_{role}") for role in ("owner", "array"))
            block.statement(f"const auto {owner} = ", call("ToFloatArray", value))
            block.statement(f"const aclFloatArray* {array} = ", f"{owner}.get()")
            return array
        if parameter.form == "tensors" and parameter in self._results:
            tensors = self._signature.claim(f"{parameter.name}_list")
            block.statement(f"const at::TensorList {tensors} = ", value)
            return tensors
        return value
