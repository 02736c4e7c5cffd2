"""`opgen graph`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, Format, StrictOption, Texts, repeated
from opgen.cli.output import note, report
from opgen.diagnostics.wording import install_command
from opgen.workspace.errors import CannotRun


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A .onnx or .onnxtxt file.", show_default=False)],
    inputs: Annotated[
        Texts,
        repeated("NAME=SOURCE", "An input: a .npy or .bin file, or a shape such as 2x8 or N,1~16.", "--input", "-i"),
    ] = None,
    data: Annotated[Texts, repeated("NAME=NUMBERS", "An input written out, as in x=[1,2].", "--data", "-d")] = None,
    host_inputs: Annotated[Texts, repeated("NAME", "An input that lives on the host.", "--host-input")] = None,
    soc: Annotated[
        str | None, typer.Option("--soc", metavar="SOC", help="Check the rows of this SoC. Default: any SoC's.")
    ] = None,
    run: Annotated[bool, typer.Option("--run", help="Execute the model.")] = False,
    native: Annotated[
        bool, typer.Option("--native", help="Execute it with the operators' own C++, compiled for this machine.")
    ] = False,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the random inputs.")] = 0,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Execute it, and save the outputs and inputs as .npy files.")
    ] = None,
    fuse: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a spec for each distinct group of nodes.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the model folded, fused and with its shapes.")
    ] = None,
    output_format: Annotated[
        Format,
        typer.Option("--format", case_sensitive=False, help="json prints the nodes; github and sarif, the findings."),
    ] = Format.text,
    strict: StrictOption = False,
    config: ConfigOption = None,
) -> None:
    """Check an ONNX model against the project's specs.

    Each node is checked and inferred. A table says what GE, CANN's graph engine, would do with it: fold it into a
    constant, keep it on the host or leave it on the device. Nodes that one operator could replace form a group.

    \b
      opgen graph model.onnx --soc ascend910b
      opgen graph model.onnx -i x=2x8 --run --fuse specs/fused --save fused.onnx
    """
    if find_spec("onnx") is None:
        raise CannotRun("reading a model needs an extra package", install_command("onnx"))
    from opgen.commands.graph import printing
    from opgen.commands.graph.work import ModelWork
    from opgen.graph.model import InvalidModel

    runs, is_text, is_json = (
        run or native or out is not None,
        output_format is Format.text,
        output_format is Format.json,
    )
    try:
        work = ModelWork(model, config, inputs or (), data or (), host_inputs or (), soc, fuse, runs)
        if is_text or is_json:
            print(printing.as_json(work.graph) if is_json else printing.as_table(work.graph, work.patterns))
        if work.is_sound:
            if runs and (outputs := work.run(seed, native, out)):
                (print if is_text else note)(f"\n{printing.outputs_text(outputs)}")
            if fuse:
                work.write_specs(fuse)
            if save:
                work.save_model(save)
        elif runs or fuse or save:
            work.notes.append("Because of the errors, nothing was run or written.")
    except InvalidModel as error:
        report(error.findings, Format.text if is_json else output_format, err=is_json)
    if is_text:
        print()
    for line in work.notes:
        note(line)
    report(work.findings, Format.text if is_json else output_format, strict, printing.tally(work.graph), is_json)
