"""Infers one node: by its spec where it has one, and by ONNX for what that leaves open."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace

from opgen.graph import standard
from opgen.graph.items import items_after, shape_from_items
from opgen.graph.matching import Match, Use
from opgen.graph.model import Model, Node
from opgen.graph.tensors import Tensor, contradicts, from_desc, refined
from opgen.infer.calls import Call, CallError, CannotCompute, TensorDesc
from opgen.infer.inference import Inferred, infer_call, row_of


@dataclass(frozen=True)
class Verdict:
    """All that follows from a node's operator, attrs and input tensors."""

    results: tuple[Tensor, ...]
    match: Match | None = None
    use: Use | None = None
    """Set only where the spec has accepted the node. So are `call` and `inferred`."""
    call: Call | None = None
    inferred: Inferred | None = None
    refusal: CallError | None = None
    rows: Mapping[str | None, bool] = field(default_factory=dict)
    """For each SoC of the spec, whether it has a row for the node. Under None, whether any row fits."""
    misfit: CallError | None = None
    """Why a spec with the op type of one of ONNX's operators does not stand for the node."""


class Inference:
    """A large model repeats a few layers, so each kind of node is inferred once for the same tensors."""

    def __init__(self, model: Model, matches: Mapping[tuple[str, str], Match], soc: str | None) -> None:
        self._model, self._matches, self._soc = model, matches, soc
        self._verdicts: dict[Hashable, Verdict] = {}

    def verdict(self, node: Node, reads: Mapping[str, Tensor]) -> Verdict:
        declared = self._model.declared
        key = (
            node.domain,
            node.op,
            tuple(attr.SerializeToString() for attr in node.proto.attribute),
            tuple(reads.get(name) for name in (*node.inputs, *node.reads)),
            tuple(name and declared.get(name, Tensor()).dtype for name in node.outputs),
        )
        if key not in self._verdicts:
            match = self._matches.get((node.domain, node.op))
            verdict = self._inferred(node, reads, match)
            if match and match.is_namesake:
                verdict = self._unless_other_operator(node, reads, match, verdict)
            self._verdicts[key] = self._with_items(node, reads, verdict)
        return self._verdicts[key]

    def _unless_other_operator(self, node: Node, reads: Mapping[str, Tensor], match: Match, ours: Verdict) -> Verdict:
        """The spec's verdict, or ONNX's where the spec turns out to be another operator with the same name.

        CANN's Cast and Transpose are not ONNX's, for example. A toolkit's plugin converts such a node, so it is no
        fault.
        """
        theirs = self._inferred(node, reads, None)
        if theirs.refusal:
            return ours
        try:
            Use.of(node, match)
        except CallError as error:
            return replace(theirs, misfit=error)
        for own, other in zip(ours.results, theirs.results, strict=True):
            if contradicts(own, other):
                return replace(theirs, misfit=CallError(f"the spec gives {own}, and ONNX {other}", match.op.position))
        return ours

    def _inferred(self, node: Node, reads: Mapping[str, Tensor], match: Match | None) -> Verdict:
        verdict = Verdict((Tensor(),) * len(node.results), match)
        if not all(tensor.dtype or tensor.foreign for tensor in reads.values()):
            return verdict
        try:
            verdict = self._by_spec(node, reads, match) if match else verdict
        except CallError as error:
            verdict = replace(verdict, refusal=error)
        if any(tensor.is_open for tensor in verdict.results) and standard.is_defined(self._model, node):
            try:
                results = tuple(map(refined, verdict.results, standard.infer(self._model, node, reads)))
                verdict = replace(verdict, results=results)
            except CallError as error:
                verdict = verdict if match else replace(verdict, refusal=error)
        return verdict

    def _by_spec(self, node: Node, reads: Mapping[str, Tensor], match: Match) -> Verdict:
        for name, tensor in reads.items():
            if tensor.dtype is None:
                raise CallError(f"`{name}` is no tensor, or has a dtype that CANN lacks", match.op.position)
        use = Use.of(node, match)
        call = use.call(node, reads, self._model.declared, self._soc)
        try:
            inferred = infer_call(use.op, call)
        except CannotCompute:
            # A rule that named dims cannot express still works on unknown ones.
            unnamed = {name: tensor.without_names() for name, tensor in reads.items()}
            inferred = infer_call(use.op, call := use.call(node, unnamed, self._model.declared, self._soc))
        descs: list[TensorDesc | None] = use.results(inferred.outputs)
        results = tuple(from_desc(desc) if desc else Tensor() for desc in descs)
        rows = {soc.name if soc else None: row_of(soc, inferred) is not None for soc in (None, *use.op.socs)}
        return Verdict(results, match, use, call, inferred, rows=rows)

    def _with_items(self, node: Node, reads: Mapping[str, Tensor], verdict: Verdict) -> Verdict:
        """Adds what follows from the items of small tensors: the results' own items, or a shape that they give."""
        results = list(verdict.results)
        if verdict.refusal or not results:
            return verdict
        if results[0].is_open and (shape := shape_from_items(node, reads)) is not None:
            results[0] = refined(results[0], Tensor(shape=shape))
        if found := items_after(self._model, node, reads, results):
            results = [replace(tensor, items=tuple(items)) for tensor, items in zip(results, found, strict=True)]
        return replace(verdict, results=tuple(results))
