"""Reads an ONNX model, and checks that its graph can be followed. Weights stay where they are until they are needed."""

import graphlib
import keyword
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import onnx
import onnx.parser
from google.protobuf.message import DecodeError, Message

from opgen.diagnostics import Finding, Position, listing
from opgen.diagnostics.source import decode
from opgen.graph.lints import INVALID_MODEL
from opgen.graph.tensors import Dim, Tensor, from_onnx
from opgen.runtime.arrays import Array
from opgen.spec.dims import ANY_SIZE
from opgen.spec.model.frameworks import ONNX_DOMAIN

MOST_NODES = 200_000
TEXT_SUFFIX = ".onnxtxt"
_LARGEST_FILE = 2**31
"""Protobuf's limit."""
_NO_MODEL = f"give a .onnx file, as torch.onnx.export writes one, or ONNX's text form in a {TEXT_SUFFIX} file"


class InvalidModel(Exception):
    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = list(findings)


@dataclass(frozen=True, eq=False)
class Node:
    proto: onnx.NodeProto
    name: str
    """The node's name. ONNX allows none, and then it is that of its first output."""
    op: str
    domain: str
    inputs: tuple[str, ...]
    """An empty name leaves an optional one out, here and in `outputs`."""
    outputs: tuple[str, ...]
    reads: tuple[str, ...]
    """The inputs that are present, and then the tensors that its subgraphs read from outside."""

    def __str__(self) -> str:
        return f"node `{self.name}` ({self.op})"

    @property
    def results(self) -> tuple[str, ...]:
        return tuple(filter(None, self.outputs))

    def is_onnx(self, *ops: str) -> bool:
        return self.domain == ONNX_DOMAIN and self.op in ops


def stored_domain(domain: str) -> str:
    """A domain as ONNX's files and library spell it, which for ONNX's own is an empty text."""
    return "" if domain == ONNX_DOMAIN else domain


def opset_ids(opsets: Mapping[str, int]) -> list[onnx.OperatorSetIdProto]:
    return [onnx.helper.make_opsetid(stored_domain(domain), version) for domain, version in opsets.items()]


def subgraphs(node: onnx.NodeProto) -> list[onnx.GraphProto]:
    return [graph for attr in node.attribute for graph in ([attr.g] if attr.HasField("g") else attr.graphs)]


def _captured(graph: onnx.GraphProto) -> list[str]:
    """The tensors that a subgraph reads from the graph around it."""
    own = {each.name for each in graph.input} | {each.name for each in graph.initializer}
    own.update(name for node in graph.node for name in node.output)
    read = [name for node in graph.node for name in _reads(node)] + [each.name for each in graph.output]
    return [name for name in read if name not in own]


def _reads(node: onnx.NodeProto) -> tuple[str, ...]:
    captured = dict.fromkeys(name for graph in subgraphs(node) for name in _captured(graph))
    return (*filter(None, node.input), *captured)


def _node(proto: onnx.NodeProto) -> Node:
    outputs = tuple(proto.output)
    name = proto.name or next(filter(None, outputs), proto.op_type)
    return Node(proto, name, proto.op_type, proto.domain or ONNX_DOMAIN, tuple(proto.input), outputs, _reads(proto))


def _attr_tensors(nodes: Iterable[onnx.NodeProto]) -> Iterator[onnx.TensorProto]:
    for node in nodes:
        for attr in node.attribute:
            yield from [attr.t] if attr.HasField("t") else attr.tensors
        for graph in subgraphs(node):
            yield from graph.initializer
            yield from _attr_tensors(graph.node)


class Model:
    def __init__(self, path: Path, proto: onnx.ModelProto) -> None:
        """Raises InvalidModel."""
        self.path, self.proto, self.position = path, proto, Position(str(path))
        graph = proto.graph
        stated = (each for each in proto.opset_import if 0 < each.version < 2**31)
        self.opsets = {each.domain or ONNX_DOMAIN: each.version for each in stated}
        self.functions = {(each.domain or ONNX_DOMAIN, each.name): each for each in proto.functions}
        self.initializers = {each.name: each for each in graph.initializer}
        self.outputs = [each.name for each in graph.output]
        self.dim_names: dict[str, str] = {}
        """For each name that the model's inputs give to a dim, the identifier that rules know it by."""
        self.inputs = {each.name: from_onnx(each.type, self._identifier) for each in graph.input}
        """These include the inputs to which an initializer gives a default."""
        self.nodes = list(map(_node, graph.node))
        """Sorted, so that each comes after those whose results it reads."""
        self.files = {path}
        """The model's own file, and those of its external data."""
        inner = [*_attr_tensors(graph.node), *(each for f in proto.functions for each in _attr_tensors(f.node))]
        faults = [*self._unconnected(), *self._sort(), *self._recursion()]
        faults += (fault for tensor in (*graph.initializer, *inner) for fault in self._unreachable_data(tensor))
        if faults:
            raise InvalidModel(INVALID_MODEL.at(self.position, message, hint) for message, hint in faults)
        for tensor in inner:
            self.embed(tensor)

    @cached_property
    def declared(self) -> dict[str, Tensor]:
        """What the model states of the results of its nodes."""
        stated = (*self.proto.graph.value_info, *self.proto.graph.output)
        return {each.name: from_onnx(each.type, lambda name: self.dim_names.get(name, ANY_SIZE)) for each in stated}

    def embed(self, tensor: onnx.TensorProto) -> None:
        """Reads a tensor's external data into the tensor itself. Raises InvalidModel."""
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            tensor.CopyFrom(onnx.numpy_helper.from_array(self.array(tensor), tensor.name))

    def array(self, tensor: onnx.TensorProto) -> Array:
        """Raises InvalidModel."""
        try:
            return onnx.numpy_helper.to_array(tensor, str(self.path.parent))
        except (ValueError, TypeError, KeyError, onnx.checker.ValidationError) as error:
            message = f"the data of the tensor `{tensor.name}` cannot be read: {error}"
            raise InvalidModel([INVALID_MODEL.at(self.position, message, "export the model again")]) from None

    def _identifier(self, name: str) -> Dim:
        if name in ("", "?"):
            return ANY_SIZE
        if name not in self.dim_names:
            text = re.sub(r"\W+", "_", unicodedata.normalize("NFKC", name))
            text = text if text.isidentifier() else f"dim_{len(self.dim_names)}"
            while keyword.iskeyword(text) or text in ("min", "max", *self.dim_names.values()):
                text += "_"
            self.dim_names[name] = text
        return self.dim_names[name]

    def _unconnected(self) -> Iterator[tuple[str, str]]:
        """The message and hint for each tensor without exactly one source, and each domain without an opset."""
        sources = Counter(
            [*{*self.inputs, *self.initializers}, *(name for node in self.nodes for name in node.results)]
        )
        sparse = {each.values.name for each in self.proto.graph.sparse_initializer}
        for name in (name for name, count in sources.items() if count > 1):
            yield f"the tensor `{name}` has {sources[name]} sources", "give each result a name of its own"
        readers = [(name, node) for node in self.nodes for name in node.reads if name not in sources]
        for name, reader in (*readers, *((name, "the graph") for name in self.outputs if name not in sources)):
            if name in sparse:
                yield f"`{name}` is a sparse initializer, which opgen does not read", "store it as a dense tensor"
            else:
                yield f"{reader} reads `{name}`, which is no input, initializer or result", "export the model again"
        for domain in sorted({node.domain for node in self.nodes} - set(self.opsets)):
            yield f"the model states no opset for the domain `{domain}`", "add it to the model's `opset_import`"

    def _sort(self) -> Iterator[tuple[str, str]]:
        """Sorts the nodes, or reports a cycle. ONNX asks for sorted nodes, but editing tools append theirs."""
        place_of = {name: place for place, node in enumerate(self.nodes) for name in node.results}
        before = {place: [place_of[n] for n in node.reads if n in place_of] for place, node in enumerate(self.nodes)}
        if all(earlier < place for place, earliers in before.items() for earlier in earliers):
            return
        try:
            self.nodes = [self.nodes[place] for place in graphlib.TopologicalSorter(before).static_order()]
        except graphlib.CycleError as error:
            names = listing(f"`{self.nodes[place].name}`" for place in error.args[1][:-1])
            yield f"the graph has a cycle, through the nodes {names}", "a repeated step belongs in a Loop or Scan"

    def _recursion(self) -> Iterator[tuple[str, str]]:
        calls = {key: list(_operators(function.node)) for key, function in self.functions.items()}
        try:
            graphlib.TopologicalSorter(calls).prepare()
        except graphlib.CycleError as error:
            yield f"the function `{error.args[1][0][1]}` calls itself", "ONNX allows no recursion"

    def _unreachable_data(self, tensor: onnx.TensorProto) -> Iterator[tuple[str, str]]:
        if tensor.data_location != onnx.TensorProto.EXTERNAL:
            return
        entries = {each.key: each.value for each in tensor.external_data}
        location, folder = entries.get("location", ""), self.path.parent.resolve()
        bounds = [entries.get(key, "0") for key in ("offset", "length")]
        if "\0" in location or not (file := (folder / location).resolve()).is_relative_to(folder):
            yield f"the external data `{location}` lies outside the model's folder", "copy it beside the model"
        elif not file.is_file():
            yield f"the external data `{location}` is missing", "copy it beside the model"
        elif not all(map(str.isdecimal, bounds)) or file.stat().st_size < sum(map(int, bounds)):
            yield f"the external data `{location}` is shorter than the model says", "copy or download it again"
        else:
            self.files.add(file)


def _operators(nodes: Iterable[onnx.NodeProto]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        yield node.domain or ONNX_DOMAIN, node.op_type
        for graph in subgraphs(node):
            yield from _operators(graph.node)


def _has_only_text(message: Message) -> bool:
    """Whether all strings in the message are UTF-8. Protobuf gives bytes for one that is not."""
    for field, value in message.ListFields():
        if field.type in (field.TYPE_STRING, field.TYPE_MESSAGE):
            items = [value] if isinstance(value, str | bytes | Message) else value
            if not all(_has_only_text(each) if isinstance(each, Message) else isinstance(each, str) for each in items):
                return False
    return True


def _parsed(path: Path) -> onnx.ModelProto:
    """Raises ValueError."""
    if path.stat().st_size > _LARGEST_FILE:
        raise ValueError("it is larger than 2 GiB, beyond which a model keeps its weights as external data")
    data = path.read_bytes()
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("it only points to a file in Git LFS; run `git lfs pull`")
    try:
        is_text = path.suffix.lower() == TEXT_SUFFIX
        proto = onnx.parser.parse_model(decode(data)) if is_text else onnx.load_model_from_string(data)
    except onnx.parser.ParseError as error:
        reason = error.args[0]
        raise ValueError(" ".join((reason.decode() if isinstance(reason, bytes) else reason).split())) from None
    except DecodeError:
        raise ValueError("it is of another format, or was cut short") from None
    if not proto.HasField("graph"):
        raise ValueError("it has no graph")
    if not _has_only_text(proto):
        raise ValueError("a name in it is no UTF-8 text")
    return proto


def read_model(path: Path) -> Model:
    """Raises InvalidModel, and OSError."""
    position = Position(str(path))
    try:
        proto = _parsed(path)
    except ValueError as error:
        raise InvalidModel([INVALID_MODEL.at(position, f"this is no ONNX model: {error}", _NO_MODEL)]) from None
    if len(proto.graph.node) > MOST_NODES:
        message = f"the model has {len(proto.graph.node):,} nodes, and opgen reads at most {MOST_NODES:,}"
        raise InvalidModel([INVALID_MODEL.at(position, message, "cut a part out with onnx.utils.extract_model")])
    return Model(path, proto)
