"""Finds what a def file registers, has it evaluated, and notes whatever else in the file has an effect."""

import re
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.evaluator import Evaluator, evaluate_constant
from opgen.adopt.readers.cpp.expressions import ILL_FORMED
from opgen.adopt.readers.cpp.objects import Frame, Instance, Library
from opgen.adopt.readers.cpp.preprocess import Preprocessor
from opgen.adopt.readers.cpp.program import Function, Namespace, Program, Variable
from opgen.adopt.readers.cpp.syntax import Unit, children, part, require_valid, text_of
from opgen.adopt.readers.cpp.values import Budget, Type, Unsupported
from opgen.adopt.readers.opdef import rows
from opgen.adopt.readers.opdef.library import Config, OpDef, library_for
from opgen.adopt.readers.records import Def, DefAttr, DefFile, DefSoc, Note
from opgen.adopt.readers.source import MOST_NAMES, Source, excerpt, open_source
from opgen.adopt.readers.values import zero_of
from opgen.diagnostics import Position

_MACRO_CALL = re.compile(r"(OP_ADD|REGISTER_OP_AICORE_CONFIG)\s*\(")
_OWN_CALL = re.compile(r"(?<![\w.])\w+\s*\(|\}\s*\(")
_LOCAL_LINKAGE = re.compile(r"\s*(?:\[\[.*?\]\]\s*)?(?:static|inline|constexpr)\b")


def read_def(path: Path, text: str | None = None) -> DefFile:
    source = open_source(path, text)
    defs: list[Def] = []
    try:
        defs = [] if source.unread else _Reader(source).read()
    except RecursionError:
        source.unread.append(Note(Position(source.path), "the code is nested or recurses too deeply"))
    except Unsupported as error:
        source.unread.append(Note(error.position or Position(source.path), str(error)))
    if not defs and not source.unread:
        source.unread.append(Note(Position(source.path), "the file registers no operator with `OP_ADD`"))
    source.extras += [Note(extra.position, f"the file also registers `{extra.op}`") for extra in defs[1:]]
    return DefFile(defs=tuple(defs), **source.notes())


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.budget = Budget()
        self.program = Program()
        self.evaluator = Evaluator(self.program, library_for(source), self.budget)

    def read(self) -> list[Def]:
        preprocessor = Preprocessor(self.source, self.budget, lambda text: evaluate_constant(text, Library({})))
        preprocessor.run(self.source)
        units = [Unit(path, text) for path, text in preprocessor.units]
        for unit in units:
            self.program.add(unit, unit.root)
        main = units[-1]
        require_valid(main.root, main, but_for_bodies=True)
        if len(self.program.statements) > MOST_NAMES:
            raise Unsupported(f"the file has more than {MOST_NAMES} statements outside functions")
        defs = []
        for unit, namespace, arguments in self._macro_calls("OP_ADD"):
            position = unit.position(arguments[0])
            try:
                defs.append(self._define(text_of(arguments[0]), Frame(unit, namespace), position))
            except (Unsupported, *ILL_FORMED) as error:
                self.source.unread.append(Note(getattr(error, "position", None) or position, str(error)))
        self.source.unread += self.evaluator.skipped
        self._note_other_code(main)
        return defs

    def _macro_calls(self, name: str) -> list[tuple[Unit, Namespace, list[Node]]]:
        calls = [(unit, namespace, _macro_call(node)) for unit, namespace, node in self.program.statements]
        return [(unit, namespace, call[1]) for unit, namespace, call in calls if call and call[0] == name]

    def _define(self, op: str, frame: Frame, position: Position) -> Def:
        instance = self.evaluator.construct(Type(op), [op], frame)
        if not isinstance(instance, Instance) or not isinstance(instance.base, OpDef):
            raise Unsupported(f"`{op}` is not a subclass of `OpDef` in this file or a header beside it")
        opdef = instance.base
        if not isinstance(opdef.record.op, str):
            raise Unsupported("the argument of `OpDef` is not a name")
        self._add_registered_configs(opdef)
        overrides = sum(len(config.ports.all()) for config, _ in opdef.configs.values())
        if max(len(opdef.ports.all()), len(opdef.attrs), len(opdef.configs), overrides) > MOST_NAMES:
            raise Unsupported(f"the def has more than {MOST_NAMES} ports, attrs, SoCs or overrides")
        rows.apply_follow(opdef.ports)
        expands = opdef.configs and not rows.misalignment(opdef.ports)
        shared = rows.resolve(opdef.ports, self.budget) if expands else None
        inputs, outputs = shared or rows.as_written(opdef.ports)
        return replace(
            opdef.record,
            inputs=inputs,
            outputs=outputs,
            attrs=tuple(_finished(attr.record) for attr in opdef.attrs.values()),
            socs={soc: self._resolve(opdef, shared, *added) for soc, added in opdef.configs.items()},
            aicpu=opdef.cpus["AICPU"].items if "AICPU" in opdef.cpus else None,
            host_cpu=opdef.cpus["HostCPU"].items if "HostCPU" in opdef.cpus else None,
            position=position,
        )

    def _add_registered_configs(self, opdef: OpDef) -> None:
        """`OpDef`'s constructor adds these first, so the subclass's `AddConfig` wins."""
        for unit, namespace, (op, soc, function) in self._macro_calls("REGISTER_OP_AICORE_CONFIG"):
            if text_of(op) == opdef.record.op:
                config = self.evaluator.invoke(self.evaluator.evaluate(function, Frame(unit, namespace)), [])
                opdef.configs.setdefault(text_of(soc), (config, unit.position(soc)))

    def _resolve(self, opdef: OpDef, shared: rows.Resolved | None, config: Config, position: Position) -> DefSoc:
        """`shared` is the table of the SoCs that override nothing."""
        ports = rows.with_overrides(opdef.ports, config.ports) if config.ports.all() else opdef.ports
        resolved = shared if shared and ports is opdef.ports else rows.resolve(ports, self.budget)
        soc = DefSoc(config.items, *resolved, position)
        if finding := rows.misalignment(ports):
            self.source.faults.append(finding)
            return soc
        for port in soc.ports:
            if not (port.dtypes and port.formats):
                message = f"`{port.name}` has no {'formats' if port.dtypes else 'dtypes'}"
                hint = "state both `DataType` and `Format`, also in a SoC's override"
                self.source.faults.append(lints.INCOMPLETE_PORT.at(port.position, message, hint))
        return soc

    def _note_other_code(self, main: Unit) -> None:
        for unit, _, node in self.program.statements:
            if unit is main and not _macro_call(node):
                self.source.extras.append(Note(main.position(node), f"the file also has `{excerpt(text_of(node))}`"))
        unused = [e for entities in self.program.entities.values() for e in entities if e.unit is main and not e.used]
        for entity in unused:
            if isinstance(entity, Variable) and entity.initializer and _OWN_CALL.search(text_of(entity.initializer)):
                self.source.extras.append(Note(main.position(entity.node), f"`{entity.name}` runs code at load time"))
            elif isinstance(entity, Function) and _is_exported(entity.node):
                self.source.extras.append(Note(main.position(entity.node), f"other files can call `{entity.name}`"))


def _macro_call(statement: Node) -> tuple[str, list[Node]] | None:
    """The name and arguments of a registering macro."""
    name = _MACRO_CALL.match(text_of(statement))
    if name is None or statement.type != "expression_statement":
        return None
    arguments = children(part(children(statement)[0], "arguments"))
    return (name[1], arguments) if arguments else None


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


def _finished(attr: DefAttr) -> DefAttr:
    written = attr.default is not None
    return replace(
        attr, default=attr.default if written or attr.required else zero_of(attr.type), default_written=written
    )
