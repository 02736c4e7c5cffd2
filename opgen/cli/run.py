"""`opgen run`."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from opgen.cli.options import ConfigOption, Texts, repeated
from opgen.cli.output import note
from opgen.diagnostics.wording import counted
from opgen.workspace.errors import CannotRun


def command(
    spec: Annotated[Path, typer.Argument(metavar="SPEC", help="The spec to run.", show_default=False)],
    inputs: Annotated[
        Texts,
        repeated("NAME=SOURCE", "An input: a.npy, a.bin:4x8, or a shape such as 4x8 for random data.", "--input", "-i"),
    ] = None,
    data: Annotated[
        Texts, repeated("NAME=NUMBERS", "An input's elements, written out, as in x=[0.5,2].", "--data", "-d")
    ] = None,
    attrs: Annotated[Texts, repeated("NAME=VALUE", "An attr, as in alpha=0.5 or strides=1,2.", "--attr", "-a")] = None,
    output_dtypes: Annotated[
        Texts, repeated("NAME=DTYPE", "The dtype of an output that no input or rule decides.", "--output-dtype")
    ] = None,
    case: Annotated[str | None, typer.Option(metavar="NAME", help="Start from this case of the spec.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="The seed of the random data.")] = 0,
    infer: Annotated[bool, typer.Option("--infer", help="Only infer shapes and dtypes, without data.")] = False,
    soc: Annotated[
        str | None,
        typer.Option(
            "--soc", metavar="SOC", help="A chip, such as ascend910b. Also show how its tiling splits the call."
        ),
    ] = None,
    native: Annotated[
        bool, typer.Option("--native", help="With --soc, run its tiling and kernel on the CPU, and judge the result.")
    ] = False,
    cores: Annotated[
        int | None, typer.Option(min=1, max=1024, metavar="N", help="With --native, the chip's number of vector cores.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR",
            help="Save the outputs and inputs as .npy files. With --native, the outputs are the kernel's.",
        ),
    ] = None,
    raw: Annotated[bool, typer.Option("--raw", help="With --out, save raw .bin files.")] = False,
    compare: Annotated[
        Texts, repeated("[NAME=]FILE", "Judge a kernel's .npy or .bin output against the result.", "--compare")
    ] = None,
    rtol: Annotated[
        float | None, typer.Option(min=0, metavar="X", help="Relative tolerance. Default: by spec or dtype.")
    ] = None,
    atol: Annotated[
        float | None, typer.Option(min=0, metavar="X", help="Absolute tolerance. Default: by spec or dtype.")
    ] = None,
    config: ConfigOption = None,
) -> None:
    """Execute one call of a spec, on files or seeded random data.

    It computes the outputs with NumPy. Without inputs, it makes a valid call up. A dtype or format follows a colon; one
    left out comes from the first row that fits. Repeat an input for each tensor of a dynamic port.

    \b
      opgen run specs/my_op.yaml -d x=[1,-2,3] -a factor=0.5
      opgen run specs/my_op.yaml -i x=a.npy --out results
      opgen run specs/my_op.yaml -i x=8x16:float32 --native --soc ascend910b
    """
    from opgen.commands.run import comparing, execution, saving
    from opgen.commands.run.call import CallArguments
    from opgen.infer.calls import CallError, CannotCompute

    if infer and (out or compare):
        raise CannotRun("--infer computes no data to save or compare", "leave out --infer, or --out and --compare")
    if native and (infer or not soc):
        raise CannotRun(
            "--native runs the kernel of one SoC on data", "leave out --infer" if infer else "add --soc SOC"
        )
    if cores and not native:
        raise CannotRun("--cores describes the chip that --native stands in for", "add --native")
    if raw and not out:
        raise CannotRun("--raw says how --out saves", "add --out DIR")
    for tolerance in (each for each in (rtol, atol) if each is not None):
        if not (compare or native):
            raise CannotRun("--rtol and --atol say how --compare judges", "add --compare FILE, or --native")
        if not math.isfinite(tolerance):
            raise CannotRun(f"a tolerance of {tolerance} would let every element pass", "give a finite number")
    arguments = CallArguments(inputs or (), data or (), attrs or (), output_dtypes or (), case, soc)
    passed = True
    try:
        result = execution.run_call(spec, config, arguments, seed, infer, needs_result=not native)
        files = saving.files_to_save(result, out, raw, inputs or (), compare or ()) if out else {}
        print(execution.describe(result))
        for warning in result.warnings:
            note(f"warning: {warning}")
        judged = list(comparing.file_comparisons(result, compare or (), rtol, atol))
        if native and soc:
            from opgen.commands.run.native import describe_launch, launch, save_costs

            launched = launch(result, soc, cores)
            print(describe_launch(launched))
            judged += comparing.kernel_comparisons(result, launched.outputs, rtol, atol)
            if out:
                files = saving.files_to_save(
                    replace(result, outputs=launched.outputs), out, raw, inputs or (), compare or ()
                )
                save_costs(launched, out)
        for subject, comparison in judged:
            print(f"{subject} {comparison.describe()}")
            passed &= comparison.passed
        if out:
            saving.save(files)
            note(f"Saved {counted(len(files) + native, 'file')} in {out}.")
        if soc and not native:
            print(execution.describe_tiling(result, soc))
    except CannotCompute as error:
        raise CannotRun(error.message, "--infer gives shapes, dtypes and tiling without data") from error
    except CallError as error:
        place = f"{error.position.path}:{error.position.line}:{error.position.column}: " if error.position else ""
        note(f"{place}error: {error.message}")
        passed = False
    raise typer.Exit(0 if passed else 1)
