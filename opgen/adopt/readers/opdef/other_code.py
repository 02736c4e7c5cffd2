"""Notes what a def file, or a repo header in it, does besides defining its operator. Regenerating would lose that."""

import re
from collections import Counter
from collections.abc import Iterator

from tree_sitter import Node

from opgen.adopt.readers.cpp import numbers, standard
from opgen.adopt.readers.cpp.evaluator import CppEvaluator
from opgen.adopt.readers.cpp.expressions import ILL_FORMED
from opgen.adopt.readers.cpp.objects import Frame
from opgen.adopt.readers.cpp.program import Class, Constant, CppProgram, Entity, Function
from opgen.adopt.readers.cpp.syntax import text_of
from opgen.adopt.readers.cpp.tokens import split_directive
from opgen.adopt.readers.cpp.values import NotUnderstood
from opgen.adopt.readers.proto.scan import scan
from opgen.adopt.readers.records import Note
from opgen.adopt.readers.source import Source, excerpt

_EFFECT = re.compile(r"[\w>})]\s*\(|\+\+|--|[^=!<>]=[^=]|\bnew\b")
_CONSTEXPR = re.compile(r"[\w\s]*\bconstexpr\b")
_LOCAL_LINKAGE = re.compile(r"\s*(?:\[\[.*?\]\]\s*)?(?:static|inline|constexpr)\b")
_RUNS_BY_ITSELF = re.compile(r"[^{]*\b_*(?:con|de)structor_*\s*[()\]]")
_FOR_THE_COMPILER = re.compile(r"static_assert|[pP]ragma|define")
_WORD = re.compile(r"\w+")
_PLAIN_TYPES = {"auto", "char", "bool", "float", "double", "OpAICoreConfig", *numbers.ENUMS, *numbers.INTEGERS}
_PLAIN_TYPES |= standard.STRINGS | standard.SEQUENCES | standard.TUPLES | standard.MAPS | standard.SETS


def _entities(program: CppProgram) -> Iterator[Entity]:
    return (entity for entities in program.entities.values() for entity in entities)


def load(evaluator: CppEvaluator) -> Iterator[Note]:
    """Initialises the variables in their order, as loading the library does, and notes those that may do more."""
    enums = {
        name for each in _entities(evaluator.program) if isinstance(each, Constant) for name in each.namespace[-1:]
    }
    for variable in evaluator.program.variables:
        evaluator.budget.spend_on_items((variable.node.end_byte - variable.node.start_byte) // 10)
        if _CONSTEXPR.match(text_of(variable.node)):
            continue
        declared = evaluator.resolve(variable.type, Frame(variable.unit, variable.namespace)).name
        is_own_class = bool(evaluator.program.find(Class, (declared,), variable.namespace))
        runs_code = not (declared in _PLAIN_TYPES or is_own_class or declared in enums)
        try:
            evaluator.variable(variable)
        except (NotUnderstood, *ILL_FORMED):
            if evaluator.budget.left < 0:
                raise
            runs_code |= is_own_class or bool(variable.initializer and _EFFECT.search(text_of(variable.initializer)))
        if runs_code:
            yield Note(variable.unit.position(variable.node), f"`{variable.name}` runs code at load time")


def other_functions(program: CppProgram) -> Iterator[Note]:
    """Those that may run although the def does not call them."""
    for function in _entities(program):
        if not isinstance(function, Function):
            continue
        if _RUNS_BY_ITSELF.match(text_of(function.node)):
            yield Note(function.unit.position(function.node), f"`{function.name}` runs code at load time")
        elif not function.used and _is_exported(function.node):
            yield Note(function.unit.position(function.node), f"other files can call `{function.name}`")


def for_the_compiler(source: Source) -> Iterator[Note]:
    """Assertions, pragmas, and macros that the file itself never uses, and so defines for a header."""
    if not _FOR_THE_COMPILER.search(source.text):
        return
    scanned = [token for token in scan(source.text) if token.kind in ("word", "directive")]
    parts = [split_directive(token.text) if token.kind == "directive" else ("", token.text) for token in scanned]
    uses = Counter(word for name, rest in parts if name != "undef" for word in _WORD.findall(rest))
    for token, (name, rest) in zip(scanned, parts, strict=True):
        is_unused = name == "define" and all(uses[macro] == 1 for macro in _WORD.findall(rest)[:1])
        if is_unused or (name == "pragma" and rest != "once") or token.text in ("static_assert", "_Pragma"):
            line = source.text[token.start : token.start + 200].partition("\n")[0]
            yield Note(source.position(token.start), f"the file also has `{excerpt(line)}`")


def _is_exported(function: Node) -> bool:
    parent = function.parent
    if _LOCAL_LINKAGE.match(text_of(function)) or (parent and parent.type == "template_declaration"):
        return False
    while parent:
        unnamed = parent.type == "namespace_definition" and not parent.child_by_field_name("name")
        if unnamed or parent.type == "field_declaration_list":
            return False
        parent = parent.parent
    return True
