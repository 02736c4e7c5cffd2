"""The operator's function in the Python package: the schema's parameters, with types and a docstring."""

import ast
import keyword
import posixpath

from opgen.codegen.api.signature import Signature
from opgen.codegen.comments import WIDTH, wrap
from opgen.codegen.job import Job
from opgen.codegen.op_plugin import has_plugin
from opgen.codegen.op_plugin.launch import optional_lists
from opgen.codegen.op_plugin.schema import bounds_name, has_keyword_attrs, is_nullable, schema_default, torch_name
from opgen.codegen.op_plugin.types import FORMS
from opgen.codegen.python_package import PACKAGES, Function
from opgen.spec.model import Attr, Port

_MARGIN = " " * 4


def _listed(opening: str, items: list[str], closing: str, margin: str = "") -> list[str]:
    line = f"{margin}{opening}{', '.join(items)}{closing}"
    if len(line) <= WIDTH:
        return [line]
    return [margin + opening, *(f"{margin}{_MARGIN}{item}," for item in items), margin + closing]


def _default(attr: Attr) -> str | None:
    """The schema's, with a tuple for a list."""
    spelt = schema_default(attr)
    return repr(tuple(ast.literal_eval(spelt))) if spelt and spelt.startswith("[") else spelt


def _parameters(signature: Signature, lists: list[Port]) -> list[str]:
    def declared(subject: Port | Attr, form: str, default: str | None) -> str:
        annotation = FORMS[form].python + " | None" * (is_nullable(subject) or subject in lists)
        return f"{torch_name(subject.name)}: {annotation}" + (f" = {default}" if default else "")

    star = ["*"] * has_keyword_attrs(signature)
    attrs = [declared(attr, each.form, _default(attr)) for attr, each in signature.attrs.items()]
    # An input has a default only if no required parameter follows it by position.
    has_default = bool(star) or all(map(schema_default, signature.attrs))
    inputs: list[str] = []
    for port, each in reversed(signature.inputs.items()):
        has_default = has_default and (is_nullable(port) or port in lists)
        inputs.insert(0, declared(port, each.form, "None" if has_default else None))
    return [*inputs, *star, *attrs]


def _returned(signature: Signature) -> str:
    types = ["torch.Tensor" if each.form == "tensor" else "list[torch.Tensor]" for each in signature.outputs.values()]
    return f"tuple[{', '.join(types)}]" if len(types) > 1 else types[0] if types else "None"


def _entry(subject: Port | Attr, notes: list[str]) -> list[str]:
    text = " ".join([*subject.doc.split(), *notes])
    first, *others = wrap(f"{torch_name(subject.name)}: {text}".rstrip(), WIDTH - 24)
    return [_MARGIN + first, *(_MARGIN * 2 + line for line in others)]


def _docstring(signature: Signature) -> list[str]:
    op = signature.op
    written = {port.name for port in op.outputs if port.in_place}
    lines = wrap("\n\n".join(filter(None, [op.summary or f"The operator {op.op}.", op.description])), WIDTH - 16)
    lines += ["", "Args:"]
    for port, each in signature.inputs.items():
        dtypes = [f"Dtypes: {', '.join(port.dtype.values)}."] * (each.form != "integers")
        lines += _entry(port, ["Written in place."] * (port.name in written) + dtypes)
    for attr in signature.attrs:
        notes = [f"One of: {', '.join(map(str, attr.choices))}."] * bool(attr.choices)
        lines += _entry(attr, notes + [f"None stands for {attr.when_absent}."] * is_nullable(attr))
    if signature.outputs:
        lines += ["", "Returns:"]
    for port in signature.outputs:
        lines += _entry(port, [f"Dtypes: {', '.join(port.dtype.values)}."])
    first, *others = (line.replace("\\", "\\\\").replace('"', '\\"') for line in lines)
    return [f'{_MARGIN}"""{first}', *(f"{_MARGIN}{line}".rstrip() for line in others), f'{_MARGIN}"""']


def _operator(namespace: str, name: str) -> str:
    """A parameter may be named `torch`, so the module has another name for `torch.ops`."""
    return f'getattr(_ops, "{namespace}").{name}' if keyword.iskeyword(namespace) else f"_ops.{namespace}.{name}"


def function_of(job: Job) -> Function | None:
    if not has_plugin(job):
        return None
    op, namespace, signature = job.op, job.settings.torch_namespace, Signature(job.op)
    name, lists = torch_name(op.name), optional_lists(signature)
    arguments = [torch_name(port.name) + " or []" * (port in lists) for port in signature.inputs]
    arguments += [f"{torch_name(attr.name)}={torch_name(attr.name)}" for attr in signature.attrs]
    lines = [
        *_listed(f"def {name}(", _parameters(signature, lists), f") -> {_returned(signature)}:"),
        *_docstring(signature),
        *_listed(f"{'return ' * bool(signature.outputs)}{_operator(namespace, name)}(", arguments, ")", _MARGIN),
    ]
    places = [str(place) for place, each in enumerate(signature.outputs.values()) if each.is_resized]
    fake = [f'"{namespace}::{name}"', f'"{bounds_name(op)}"', *places]
    package = job.layout.torch_package or f"{PACKAGES}/{namespace}"
    plugin = posixpath.normpath(f"{job.layout.folder(op)}/{job.path('op_plugin')}")
    return Function(
        name,
        package,
        text="\n".join(lines),
        fake="\n".join(_listed("_register_fake(", fake, ")")) if places else "",
        plugin="" if job.layout.torch_package else plugin,
    )
