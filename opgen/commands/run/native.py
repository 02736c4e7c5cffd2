"""`opgen run --native`: launches one call's kernel on the stand-in."""

import json
from pathlib import Path

from opgen.cann.socs import find_soc
from opgen.commands.native import native_toolchain
from opgen.commands.native_sources import sources_of
from opgen.commands.run.execution import Run
from opgen.diagnostics import did_you_mean
from opgen.diagnostics.wording import counted
from opgen.infer.calls import CallError
from opgen.native.kernels.device import DeviceKernel, Launched
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.native.messages import explain_absence, explain_build, with_real_paths
from opgen.native.toolchain import BuildError
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import write_atomically

_COSTS = {
    "gm_read_bytes": "bytes read from GM",
    "gm_written_bytes": "bytes written to GM",
    "vector_calls": "vector calls",
    "vector_elements": "elements in vector calls",
    "cores": "cores",
    "ub_bytes": "bytes of UB on the fullest core",
}


def launch(run: Run, soc: str, cores: int | None) -> Launched:
    """Raises CallError where the code refuses the call or has a fault, and CannotRun where it cannot run here."""
    socs = [each.name for each in run.op.socs]
    if (name := find_soc(soc)) not in socs:
        hint = did_you_mean(soc, socs) if socs else "its spec lists no `socs`"
        raise CannotRun(f"{run.op.op} has no kernel for the SoC `{soc}`", hint)
    job, sources = sources_of(run.spec, run.op)
    try:
        with native_toolchain() as toolchain:
            kernel = DeviceKernel(job, str(name), sources, toolchain)
            return kernel.launch(run.call, run.inputs, run.outputs or None, cores)
    except NotRunnable as error:
        raise CannotRun(with_real_paths(str(error), sources.on_disk)) from error
    except BuildError as error:
        if absence := explain_absence(error, sources):
            raise CannotRun(with_real_paths(absence, sources.on_disk)) from error
        raise CallError(with_real_paths(explain_build(error), sources.on_disk)) from error
    except KernelFailure as error:
        raise CallError(f"the launch fails\n{with_real_paths(str(error), sources.on_disk)}") from error
    except CallError as error:
        raise CallError(f"tiling refuses the call: {error.message}", error.position) from error


def describe_launch(launched: Launched) -> str:
    tiling = launched.tiling
    lines = [
        f"launch: key {tiling.key}, {counted(tiling.blocks, 'block')}, {tiling.workspace} bytes of workspace",
        "costs on the stand-in (these are counts, not times):",
        *(f"  {launched.costs[name]:>13,} {meaning}" for name, meaning in _COSTS.items()),
    ]
    return "\n".join(lines)


def save_costs(launched: Launched, folder: Path) -> None:
    text = json.dumps({name: launched.costs[name] for name in _COSTS}, indent=2)
    write_atomically(folder / "cost.json", f"{text}\n".encode())
