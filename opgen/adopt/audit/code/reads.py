"""Finds where inference and tiling ask their context for a port or an attr by a constant index."""

import re
from dataclasses import dataclass
from functools import cached_property

from opgen.adopt.audit.code.subject import Declared, Noun, Subject, plain
from opgen.adopt.readers.code.constants import NAME
from opgen.adopt.readers.code.file import Call, Span

_PORT = re.compile(
    r"[GS]et(?P<how>Optional|Required|Dynamic|Ir|)(?P<noun>Input|Output)"
    r"(?:Shape|Desc|Tensor|DataType|ShapeRange|TensorRange|InstanceInfo|Stride|SymbolShape|SymbolTensor)\s*\("
)
_ATTR = re.compile(
    r"Get(?:AttrPointer\s*<(?P<type>[^();]{1,100})>|(?P<getter>Int|Float|Bool|Str|List(?:List)?(?:Int|Float)))\s*\("
)
_RECEIVER = re.compile(r"(\w+)\s*(?:\(\s*\))?\s*(?:->|\.)\s*(?:template)?$")
_NOT_A_CONTEXT = re.compile(r"^(?:op|node|op_?desc|this)_?$|node", re.IGNORECASE)
_ASSIGNED = re.compile(r"\b(\w+)\s*=\s*[\w>.-]*$")
_DECLARED = re.compile(r"(?:\bauto[\s*&]+|[\w>]\s*\*\s*)(?:const\s+)?\w+\s*=\s*[\w>.-]*$")
_NULL_CHECK = re.compile(r"(?:CHECK_NULL\w*|NOTNULL)\s*\((?:[^,()]*,)?\s*(\w+)")
_FAILS = r"return\s+(?:false|[\w:]*FAILED)"
_FAILS_IF_NULL = re.compile(rf"(\w+|\))\s*==\s*nullptr(?=[^;{{]*\b{_FAILS}|[^;{{]*\{{\s*(?:OP_LOGE|{_FAILS}))")
_IN_NULL_CHECK = re.compile(r"CHECK_NULL\w*\(\s*\w+,\s*\w+->$")
_WORDS = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
_OF_AN_INDEX = {"index", "idx", "id", "pos"}
_WORDS_FOR = {"input": {"input", "in"}, "output": {"output", "out"}, "attr": {"attr", "attrs"}}
_COUNTING = {
    "input": {"GetComputeNodeInputNum", "GetInputsNum", "GetIrInputsNum"},
    "output": {"GetComputeNodeOutputNum", "GetOutputsNum", "GetIrOutputsNum"},
    "attr": {"GetAttrNum"},
}


@dataclass(frozen=True)
class Read:
    call: Call
    noun: Noun
    index: int
    by_instance: bool = False
    """Whether the index counts the tensors that the call has, and not the ports that the operator declares."""

    @property
    def argument(self) -> Span:
        return self.call.arguments[0]

    @property
    def getter(self) -> str:
        return "".join(self.call.match[0][:-1].split())

    @cached_property
    def names(self) -> set[str]:
        """What a constant such as `INPUT_GAMMA_INDEX` may be named after: `gamma` or `inputgamma`."""
        if not NAME.fullmatch(self.argument.text):
            return set()
        constant = re.sub(r"^k(?=[A-Z])", "", self.argument.text.rpartition(":")[2])
        words = [word for word in map(str.lower, _WORDS.findall(constant)) if word not in _OF_AN_INDEX]
        if any(not own.isdisjoint(words) for noun, own in _WORDS_FOR.items() if noun != self.noun):
            return set()
        return {"".join(words), "".join(word for word in words if word not in _WORDS_FOR[self.noun])} - {""}

    def named_after(self, declared: Declared) -> int | None:
        """The index of the port or attr that the constant is named after, if that is not the one that it selects."""
        members = declared.of(self.noun)
        matches = [index for index, member in enumerate(members) if plain(member.name) in self.names]
        if not matches or self.index in matches or self.index >= len(members):
            return None
        before = declared.ports(self.noun)[: max(matches[0], self.index)]
        if self.by_instance and any(port.kind != "required" for port in before):
            return None
        # `SCALE_INDEX` serves well enough for `x_scale`, and `INPUT_INDEX` for any input.
        is_loose = any(len(name) > 2 and name in plain(members[self.index].name) for name in self.names)
        return None if is_loose or self.names <= _WORDS_FOR[self.noun] else matches[0]

    @property
    def variable(self) -> str:
        """The name that the result is assigned to, if any."""
        match = _ASSIGNED.search(self.call.before)
        return match[1] if match else ""

    @cached_property
    def _rest(self) -> str | None:
        """The rest of the function, if the result goes into a new local variable. Otherwise its uses are not known."""
        function = self.call.file.function_at(self.call.start)
        is_local = _DECLARED.search(self.call.before)
        return self.call.file.code[self.call.end : function.end] if function and is_local else None

    @property
    def is_refused_if_null(self) -> bool:
        """Whether the code fails on a null result, at once or in the next few statements."""
        after = self.call.file.code[self.call.end - 1 : self.call.end + 500]
        checked = {match[1] for pattern in (_NULL_CHECK, _FAILS_IF_NULL) for match in pattern.finditer(after)}
        return self.variable in checked or _FAILS_IF_NULL.match(after) is not None

    @property
    def is_value_unused(self) -> bool:
        """Whether the code does nothing with the pointer but test it for null."""
        if self._rest is None:
            return _IN_NULL_CHECK.search(self.call.before) is not None
        name = rf"\b{self.variable}\b"
        tests = rf"{name}\s*[=!]=\s*nullptr|(?:CHECK_NULL\w*\s*\([^,()]*,|\(void\))\s*{name}"
        return not re.search(name, re.sub(tests, "", self._rest))

    @property
    def allows_null(self) -> bool:
        """Whether the code carries on after a null result, as it does for an optional input that is absent."""
        if self.is_refused_if_null:
            return False
        if "Optional" in self.getter:
            return True
        if self._rest is None:
            return False
        test = rf"\b{self.variable}\s*(?:[=!]=\s*nullptr|\?)|\bif\s*\(\s*{self.variable}\s*\)"
        return self.is_value_unused or re.search(test, self._rest) is not None

    @property
    def is_guarded(self) -> bool:
        """Whether the code seems to know that the read may be wrong, so that nothing is reported.

        Either its function asks how many ports or attrs there are, or it is a second try after a null result.
        """
        file, start = self.call.file, self.call.start
        function, block = file.function_at(start), next(file.blocks_around(start), None)
        if function and not function.words.isdisjoint(_COUNTING[self.noun]):
            return True
        return block is not None and "".join(file.head_of(block).split()) == f"if({self.variable}==nullptr)"


def reads_of(subject: Subject) -> list[Read]:
    reads = []
    for call in subject.host_calls(_PORT, "Input", "Output"):
        if (index := _index(subject, call)) is not None and not _NOT_A_CONTEXT.search(_receiver(call)):
            by_instance = not call.match["how"] and "InstanceInfo" not in call.match[0]
            reads.append(Read(call, "input" if call.match["noun"] == "Input" else "output", index, by_instance))
    for call in subject.host_calls(_ATTR, "Attr", "attr"):
        if (index := _index(subject, call)) is not None and (call.match["type"] or "attr" in _receiver(call).lower()):
            reads.append(Read(call, "attr", index))
    return reads


def _receiver(call: Call) -> str:
    return match[1] if (match := _RECEIVER.search(call.before[-60:])) else ""


def _index(subject: Subject, call: Call) -> int | None:
    index = subject.constants.value(call.arguments[0]) if call.arguments and _receiver(call) else None
    return index if index is not None and index >= 0 else None
