"""Finds the spec that a node stands for, and reads the node as a call of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from opgen.diagnostics import Finding, Related
from opgen.graph.lints import OPSET_WITHOUT_PLUGIN, TWO_SPECS
from opgen.graph.model import Model, Node
from opgen.graph.standard import has_schema
from opgen.graph.tensors import Tensor
from opgen.infer.binding import complete_variables
from opgen.infer.calls import Call, CallError, TensorDesc, map_tensors, tensors_of
from opgen.runtime.onnx_nodes import OutsideSpec, attrs_of, places_by_port
from opgen.spec.model import AttrValue, Operator, Port
from opgen.spec.model.frameworks import OnnxOrigin
from opgen.spec.onnx.mapping import conversion
from opgen.spec.onnx.operators import signature, signatures

_Item = TypeVar("_Item")
Places = Mapping[str, int | tuple[int, ...]]


@dataclass(frozen=True, eq=False)
class Match:
    """The spec for one of a model's operators."""

    op: Operator
    origin: OnnxOrigin
    """The spec's entry under `frameworks`. A spec that only has the node's op type gets one that renames nothing."""
    opset: int

    @property
    def path(self) -> Path:
        return Path(self.op.position.path)

    @property
    def is_namesake(self) -> bool:
        """Whether the spec only shares its op type with one of ONNX's operators, and so may be another one."""
        origin = self.origin
        return origin not in self.op.frameworks.onnx and has_schema(origin.domain, origin.op, self.opset)


def _candidates(specs: Sequence[Operator], domain: str, op_type: str, opset: int) -> Iterator[Match]:
    """The specs that may stand for an operator, the best first.

    Those that name it under `frameworks` for this opset come before those that name it for others. Only if none names
    it does a spec with the same op type count.
    """
    named = [
        Match(op, origin, opset)
        for op in specs
        for origin in op.frameworks.onnx
        if (origin.domain, origin.op) == (domain, op_type)
    ]
    yield from (each for each in named if opset in each.origin.opsets)
    yield from (each for each in named if opset not in each.origin.opsets)
    for op in specs if not named else ():
        if op.op == op_type:
            yield Match(op, OnnxOrigin(op_type, domain, range(opset, opset + 1), {}, op.position), opset)


def match_operators(model: Model, specs: Sequence[Operator]) -> tuple[dict[tuple[str, str], Match], list[Finding]]:
    """The spec for each of the model's operators that has one, by domain and op type."""
    matches, findings = {}, []
    for domain, op_type in dict.fromkeys((node.domain, node.op) for node in model.nodes):
        opset = model.opsets[domain]
        found = list(_candidates(specs, domain, op_type, opset))
        covering = [each for each in found if opset in each.origin.opsets]
        if len(covering) > 1:
            related = [Related(each.origin.position, "one of them") for each in covering]
            message = f"{len(covering)} specs stand for `{op_type}` in opset {opset}"
            findings.append(TWO_SPECS.at(model.position, message, "keep one of them in the project", related))
        alike = [each for each in found if signature(each.origin, opset) in (*signatures(each.origin), None)]
        if found and not covering:
            origin = (alike or found)[0].origin
            message = f"the model has `{op_type}` in opset {opset}, and its spec names {origin.span}"
            message += "" if alike else ", where it has other attrs or inputs; so its nodes are left to ONNX"
            hint = "widen `opsets`, or export the model for one of those"
            findings.append(OPSET_WITHOUT_PLUGIN.at(model.position, message, hint, [Related(origin.position, "here")]))
        if alike:
            matches[domain, op_type] = alike[0]
    return matches, findings


@dataclass(frozen=True, eq=False)
class Use:
    """A node as a call of its spec. It holds no tensor's name, so nodes that are alike share one."""

    match: Match
    attrs: Mapping[str, AttrValue]
    inputs: Places
    """For each port that is present, where its tensors stand among the node's inputs. Likewise `outputs`."""
    outputs: Places

    @classmethod
    def of(cls, node: Node, match: Match) -> "Use":
        """Raises CallError."""
        op = match.op
        try:
            attrs = attrs_of(node.proto, conversion(op, match.origin, match.opset))
            inputs = places_by_port(op.inputs, node.inputs, "input")
            return cls(match, attrs, inputs, places_by_port(op.outputs, node.outputs, "output"))
        except (OutsideSpec, ValueError) as error:
            raise CallError(str(error), match.origin.position) from None

    @property
    def op(self) -> Operator:
        return self.match.op

    def by_input(self, node: Node, known: Mapping[str, _Item]) -> dict[str, _Item | tuple[_Item, ...]]:
        """Arranges values that are `known` by tensor name under the ports that read those tensors."""
        return {
            port: map_tensors(lambda place: known[node.inputs[place]], places) for port, places in self.inputs.items()
        }

    def results(self, by_port: Mapping[str, Any]) -> list[Any]:
        """What a call gives, in the order of the node's results. Raises CallError."""
        results: list[Any] = []
        for name, places in self.outputs.items():
            given, count = tensors_of(by_port[name]), len(tensors_of(places))
            if given and len(given) != count:
                raise CallError(f"output `{name}` has {len(given)} tensors, but the node has {count}", self.op.position)
            results += given or [None] * count
        return results

    def output_port(self, place: int) -> Port:
        return next(port for port in self.op.outputs if place in tensors_of(self.outputs.get(port.name)))

    def call(self, node: Node, reads: Mapping[str, Tensor], declared: Mapping[str, Tensor], soc: str | None) -> Call:
        """The node as a call. `declared` gives the dtypes of outputs that the spec leaves to the caller.

        ONNX has no formats. One that no earlier node has given comes from the first row that fits.
        """
        op, tensors = self.op, self.by_input(node, reads)
        stated = {}
        for name, entry in tensors.items():
            port = op.input(name)
            for tensor in tensors_of(entry):
                stated[port.dtype.name] = str(tensor.dtype)
                stated |= {port.format.name: tensor.format} if tensor.format else {}
        variables = complete_variables(op, stated)

        def described(name: str, tensor: Tensor) -> TensorDesc:
            return tensor.as_desc(tensor.format or op.input(name).format_in(variables))

        inputs = {name: map_tensors(partial(described, name), entry) for name, entry in tensors.items()}
        dtypes = {
            port.name: dtype
            for port in op.outputs
            if not (port.dtype.fixed or port.dtype_from or any(op.binders(port.dtype)))
            for place in tensors_of(self.outputs.get(port.name))
            if (dtype := declared.get(node.outputs[place], Tensor()).dtype)
        }
        return Call(inputs, self.attrs, dtypes, soc)
