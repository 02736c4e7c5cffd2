"""Reads a whole spec, section by section, in the order in which they depend on each other."""

from collections.abc import Iterable
from dataclasses import replace

from opgen.spec import lints
from opgen.spec.compose.uses import LoadUsed, read_uses
from opgen.spec.model import Operator, Port, Variable
from opgen.spec.nodes import YamlNode
from opgen.spec.pitfalls import check_pitfalls
from opgen.spec.read.attrs import read_attrs
from opgen.spec.read.cases import read_cases
from opgen.spec.read.declared import Declared
from opgen.spec.read.extras import read_opdef, read_proto, read_reference
from opgen.spec.read.kernels import read_host_cpu
from opgen.spec.read.names import check_declared_names, read_host_folder, read_identity
from opgen.spec.read.ports import PortReader
from opgen.spec.read.rows import RowReader
from opgen.spec.read.rules import RuleReader
from opgen.spec.read.selection import check_asked_kinds, read_selection
from opgen.spec.read.socs import read_socs, soc_nodes
from opgen.spec.read.testing import check_samples, with_sample, with_tolerance
from opgen.spec.read.tiling import read_tiling
from opgen.spec.read.variables import Variables
from opgen.spec.report import Report


def _used_variables(variables: Variables, ports: Iterable[Port]) -> tuple[Variable, ...]:
    used = {
        variable.name: variable
        for port in ports
        for variable in (
            port.dtype,
            port.format,
            port.unknown_shape_format,
            port.bin_query_dtype,
            port.bin_query_format,
        )
        if variable is not None
    }
    variables.report_unused(set(used))
    return tuple(used[name] for name in variables.by_name | used if name in used)


def _with_data_dependence(inputs: tuple[Port, ...], rules: RuleReader) -> tuple[Port, ...]:
    read = {name for rule in rules.compiled for name in rule.input_values}
    return tuple(
        replace(port, value_depend="optional") if port.name in read and not port.value_depend else port
        for port in inputs
    )


def _with_rare_sections(op: Operator, root: YamlNode, rules: RuleReader, checks: int, report: Report) -> Operator:
    """Most specs have none of these, so their readers are imported only when one does."""
    if rules.composer:
        from opgen.spec.compose.section import with_composition

        op = with_composition(op, root, rules.composer, checks, report)
    if root["passes"]:
        from opgen.spec.compose.passes import with_passes

        op = with_passes(op, root["passes"], report)
    if root["frameworks"]:
        from opgen.spec.read.frameworks import with_frameworks

        op = with_frameworks(op, root, report)
    return op


def read_operator(root: YamlNode, report: Report, load_used: LoadUsed) -> Operator:
    """The model is only sound if the report has no error."""
    op_type, name, category = read_identity(root, report)
    check_declared_names(root, report)
    if not any(root[key].value or (key in root and not root[key]) for key in ("inputs", "outputs", "attrs")):
        report.add(lints.MISSING_KEY, root["op"] or root, "the operator has no ports", "add `inputs` or `outputs`")
    variables = Variables(root, report)
    port_reader = PortReader(root, variables, report)
    inputs, outputs = port_reader.read("inputs"), port_reader.read("outputs")
    attrs = read_attrs(root["attrs"], report)
    nodes = soc_nodes(root["socs"], report)

    uses = read_uses(root, load_used, report)
    rules = RuleReader(root, inputs + outputs, attrs, list(nodes), uses, report)
    checks = rules.checks()
    outputs = tuple(rules.with_rules(port, inputs) for port in outputs)
    checks += (of_calls := rules.checks_of_calls(outputs))
    outputs = tuple(with_tolerance(port, root["outputs"][port.name]["tolerance"], report) for port in outputs)
    tiling = read_tiling(root["tiling"], rules, report, [port.name for port in inputs + outputs])
    inputs = _with_data_dependence(inputs, rules)
    # Only tests evaluate a sample's bounds, so what those read makes no input data-dependent.
    inputs = tuple(with_sample(port, root["inputs"][port.name]["sample"], rules) for port in inputs)
    rules.report_unused_lets()

    soc_ports = {
        soc: (port_reader.for_soc(inputs, own["inputs"]), port_reader.for_soc(outputs, own["outputs"]))
        for soc, (_, own) in nodes.items()
    }
    overridden = [port for sides in soc_ports.values() for side in sides for port in side]
    used = _used_variables(variables, (*inputs, *outputs, *overridden))
    row_reader = RowReader(used, inputs + outputs, variables.doubtful, report)
    declared = Declared(root, op_type, inputs, outputs, attrs, row_reader, report)
    socs, rows = read_socs(nodes, soc_ports, declared)

    op = Operator(
        op=op_type,
        name=name,
        category=category,
        host_folder=read_host_folder(root["host_folder"], report),
        summary=root["summary"].text.strip(),
        description=root["description"].text.strip(),
        variables=used,
        inputs=inputs,
        outputs=outputs,
        attrs=attrs,
        lets=rules.lets,
        checks=checks,
        socs=socs,
        rows=rows,
        tiling=tiling,
        reference=read_reference(root["reference"], report),
        cases=read_cases(root["cases"], rows, declared),
        generate=read_selection(root["generate"], nodes, report),
        proto=read_proto(root, used, report),
        opdef=read_opdef(root["opdef"], declared),
        kernel=root.get("kernel"),
        host_cpu=read_host_cpu(root["host_cpu"]),
        position=(root["op"] or root).position,
    )
    op = _with_rare_sections(op, root, rules, len(of_calls), report)
    check_asked_kinds(root, report)
    check_pitfalls(op, report)
    check_samples(op, report)
    return op
