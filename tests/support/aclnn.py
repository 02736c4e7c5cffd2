"""The specs that the tests of the aclnn API and the PyTorch plugin share."""

import fcntl

from tests.support.checkout import ROOT, shared_folder

HERE = ROOT / "tests/codegen/aclnn"
AWKWARD = {path.stem: path.read_text("utf-8") for path in sorted(HERE.glob("specs/*.yaml"))}
SHIPPED = {
    path.stem: path.read_text("utf-8")
    for path in sorted([*ROOT.glob("specs/*.yaml"), *ROOT.glob("specs/aclnn/*.yaml")])
    if path.name != "opgen.yaml"
}
SPECS = AWKWARD | SHIPPED
# AddCustom has no SoC, and Told no input to dispatch on.
PLUGINS = [name for name in SPECS if name not in ("add_custom", "told")]


def built_once(tmp_path_factory, name, build):
    """The folder that `build` has filled, which pytest-xdist's workers share."""
    folder = shared_folder(tmp_path_factory, name)
    with (folder / "state").open("a+") as state:
        fcntl.flock(state, fcntl.LOCK_EX)
        state.seek(0)
        found = state.read()
        assert found != "begun", "the build has failed in another test"
        if not found:
            print("begun", end="", file=state, flush=True)
            build(folder)
            state.write(" and done")
    return folder


def project_files(render, names, folder):
    """The files in that folder of each operator and its support headers, by their paths in the ACLNN project."""
    return {
        f"csrc/ops/{name}/{path}": text
        for name in names
        for path, text in render(SPECS[name], "aclnn-launch").items()
        if path.startswith((f"{folder}/", "support/"))
    }


def is_host_list(op, port):
    return any(soc.inputs[port.index].value_depend for soc in op.socs)


def write_files(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, "utf-8")
