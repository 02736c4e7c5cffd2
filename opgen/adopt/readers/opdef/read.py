"""Finds what a def file registers, has it evaluated, and notes whatever else in the file has an effect."""

import re
from dataclasses import replace
from pathlib import Path

from tree_sitter import Node

from opgen.adopt.readers import lints
from opgen.adopt.readers.cpp.evaluator import CppEvaluator, evaluate_constant
from opgen.adopt.readers.cpp.expressions import ILL_FORMED
from opgen.adopt.readers.cpp.objects import Frame, Instance, Library
from opgen.adopt.readers.cpp.preprocess import Preprocessor
from opgen.adopt.readers.cpp.program import CppProgram, Namespace
from opgen.adopt.readers.cpp.syntax import Unit, children, part, require_valid, text_of
from opgen.adopt.readers.cpp.values import Budget, CppType, NotUnderstood
from opgen.adopt.readers.opdef import other_code, rows
from opgen.adopt.readers.opdef.library import ConfigObject, OpDef, library_for
from opgen.adopt.readers.records import Def, DefAttr, DefFile, DefSoc, Note
from opgen.adopt.readers.source import MOST_NAMES, Source, excerpt, open_source
from opgen.diagnostics import Position
from opgen.spec.model.attrs import zero_of

_MACRO_CALL = re.compile(r"(OP_ADD|REGISTER_OP_AICORE_CONFIG)\s*\(")
_OUTER_SCOPES = ("translation_unit", "declaration_list")


def read_def(path: Path, text: str | None = None) -> DefFile:
    source = open_source(path, text)
    defs: list[Def] = []
    try:
        defs = [] if source.unread else _DefReader(source).read()
    except RecursionError:
        source.unread.append(Note(Position(source.path), "the code is nested or recurses too deeply"))
    except NotUnderstood as error:
        source.unread.append(Note(error.position or Position(source.path), str(error)))
    if not defs and not source.unread:
        source.unread.append(Note(Position(source.path), "the file registers no operator with `OP_ADD`"))
    source.extras += [Note(extra.position, f"the file also registers `{extra.op}`") for extra in defs[1:]]
    return DefFile(defs=tuple(defs), **source.notes())


class _DefReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.budget = Budget()
        self.program = CppProgram()
        self.evaluator = CppEvaluator(self.program, library_for(source), self.budget)

    def read(self) -> list[Def]:
        preprocessor = Preprocessor(self.source, self.budget, lambda text: evaluate_constant(text, Library({})))
        preprocessor.run(self.source)
        units = [Unit(path, text) for path, text in preprocessor.units]
        for unit in units:
            self.program.add_unit(unit)
        main = units[-1]
        require_valid(main.root, main, but_for_bodies=True)
        if len(self.program.statements) > MOST_NAMES:
            raise NotUnderstood(f"the file has more than {MOST_NAMES} statements outside functions")
        self._check_includes(preprocessor.includes, units)
        self.source.extras += other_code.load(self.evaluator)
        defs = []
        for unit, namespace, arguments in self._macro_calls("OP_ADD"):
            position = unit.position(arguments[0])
            try:
                defs.append(self._define(text_of(arguments[0]), Frame(unit, namespace), position))
            except (NotUnderstood, *ILL_FORMED) as error:
                self.source.unread.append(Note(getattr(error, "position", None) or position, str(error)))
        self.source.unread += self.evaluator.skipped
        self._note_other_code({definition.op for definition in defs})
        return defs

    def _check_includes(self, includes: list[Position], units: list[Unit]) -> None:
        """Each file is parsed by itself, so one that holds a part of a declaration cannot be followed."""
        roots = {unit.path: unit.root for unit in units}
        for position in includes:
            point = (position.line - 1, 0)
            around = roots[position.path].descendant_for_point_range(point, point)
            if around and around.type not in _OUTER_SCOPES:
                self.source.unread.append(Note(position, "an `#include` inside a declaration is not understood"))

    def _macro_calls(self, name: str) -> list[tuple[Unit, Namespace, list[Node]]]:
        calls = [(unit, namespace, _macro_call(node)) for unit, namespace, node in self.program.statements]
        return [(unit, namespace, call[1]) for unit, namespace, call in calls if call and call[0] == name]

    def _define(self, op: str, frame: Frame, position: Position) -> Def:
        instance = self.evaluator.construct(CppType(op), [op], frame)
        if not isinstance(instance, Instance) or not isinstance(instance.base, OpDef):
            raise NotUnderstood(f"`{op}` is not a subclass of `OpDef` in this file or a header beside it")
        opdef = instance.base
        if not isinstance(opdef.record.op, str):
            raise NotUnderstood("the argument of `OpDef` is not a name")
        self._add_registered_configs(opdef)
        overrides = sum(len(config.ports.all()) for config, _ in opdef.configs.values())
        if max(len(opdef.ports.all()), len(opdef.attrs), len(opdef.configs), overrides) > MOST_NAMES:
            raise NotUnderstood(f"the def has more than {MOST_NAMES} ports, attrs, SoCs or overrides")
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

    def _resolve(self, opdef: OpDef, shared: rows.Resolved | None, config: ConfigObject, position: Position) -> DefSoc:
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

    def _note_other_code(self, ops: set[str]) -> None:
        for unit, _, node in self.program.statements:
            call = _macro_call(node)
            if call is None or (call[0] != "OP_ADD" and text_of(call[1][0]) not in ops):
                self.source.extras.append(Note(unit.position(node), f"the file also has `{excerpt(text_of(node))}`"))
        self.source.extras += other_code.other_functions(self.program)
        self.source.extras += other_code.for_the_compiler(self.source)


def _macro_call(statement: Node) -> tuple[str, list[Node]] | None:
    """The name and arguments of a registering macro."""
    name = _MACRO_CALL.match(text_of(statement))
    if name is None or statement.type != "expression_statement":
        return None
    arguments = children(part(children(statement)[0], "arguments"))
    return (name[1], arguments) if arguments else None


def _finished(attr: DefAttr) -> DefAttr:
    written = attr.default is not None
    return replace(
        attr, default=attr.default if written or attr.required else zero_of(attr.type), default_written=written
    )
