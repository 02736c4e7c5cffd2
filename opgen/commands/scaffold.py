"""`opgen init` and `opgen new`: a project's first files. Neither replaces a file."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from opgen.cann.names import pascal_case, snake_case
from opgen.codegen.layouts import LAYOUTS, Layout
from opgen.codegen.support import usual_folder
from opgen.codegen.templates import BUILT_IN, environment
from opgen.spec.model.settings import Settings
from opgen.workspace.errors import CannotRun
from opgen.workspace.files import write_atomically
from opgen.workspace.settings import SETTINGS_NAME, layout_named, settings_for


def init_project(folder: Path, out: Path | None, layout: str | None) -> list[Path]:
    """Returns what was created."""
    defaults, path = Settings(), folder / SETTINGS_NAME
    if os.path.lexists(path):
        hint = "`opgen new MyOp` adds a spec to the project"
        if layout or out:
            hint = "edit it; or, to start over with these options, delete it and the files that were generated"
        raise CannotRun(f"{path} already exists", hint)
    chosen = LAYOUTS[layout_named(layout or defaults.layout)]
    out = out or (Path() if chosen.project_files else defaults.out)
    values = {
        "out": _scalar(out.as_posix()),
        "support": usual_folder(chosen),
        "layout": chosen.name,
        "torch_namespace": defaults.torch_namespace if "op_plugin" in chosen.kinds else "",
    }
    # The settings come last, so that `init` can be run again if it fails on the way.
    created = [path, *_start_build(chosen, folder / out)]
    specs = folder / defaults.specs[0]
    if not specs.exists():
        # Git keeps no empty folder, and a clone without this one could not be linted.
        write_atomically(specs / ".gitkeep", b"")
        created.append(specs)
    write_atomically(path, _text("opgen.yaml.j2", values))
    return created


def _start_build(layout: Layout, top: Path) -> Iterator[Path]:
    """Writes those of the project's files that are missing. They fit together with msopgen's own."""
    if not layout.project_files:
        return
    models = BUILT_IN / layout.project_files
    for model in sorted(filter(Path.is_file, models.rglob("*"))):
        path = top / (".gitignore" if model.name == "gitignore" else model.relative_to(models))
        if not os.path.lexists(path):
            write_atomically(path, model.read_bytes().replace(b"\r\n", b"\n"))
            if path.suffix == ".sh":
                mode = path.stat().st_mode
                path.chmod(mode | (mode & 0o444) >> 2)
            yield path


def new_spec(name: str, category: str | None, config: Path | None) -> Path:
    """`name` is an op type, or the snake case of one."""
    from opgen.spec.loader import load_spec

    if Path(name).suffix in (".yaml", ".yml"):
        raise CannotRun(f"`{name}` names a file", "give the op type, as in `opgen new MyOp`; opgen names the file")
    settings = settings_for(Path(), config)
    category = LAYOUTS[settings.layout].category if category is None else category
    op = pascal_case(name.replace("-", "_"))
    data = _text("spec.yaml.j2", {"op": _scalar(op), "category": _scalar(category)})
    for finding in load_spec(data, name).findings:
        if finding.severity == "error":
            raise CannotRun(finding.message, finding.hint)
    folders = [path for path in settings.specs if not path.is_file()]
    if not folders:
        raise CannotRun("the project has no folder for specs", f"name one under `specs` in {SETTINGS_NAME}")
    path = folders[0] / f"{snake_case(op)}.yaml"
    if os.path.lexists(path):
        raise CannotRun(f"{path} already exists", "edit it, or choose another op type")
    write_atomically(path, data)
    return path


def _text(template: str, values: dict[str, str]) -> bytes:
    return environment(None).get_template(f"project/{template}").render(values).encode(errors="backslashreplace")


def _scalar(text: str) -> str:
    is_plain = re.fullmatch(r"[\w./][\w./-]*", text) and text.lower() != "null"
    return text if is_plain else json.dumps(text, ensure_ascii=False)
