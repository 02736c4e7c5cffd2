"""`opgen.yaml` to `Settings`."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from opgen.diagnostics import Finding
from opgen.spec import lints
from opgen.spec.document import read_document
from opgen.spec.model.settings import Settings
from opgen.spec.read.names import check_identifier
from opgen.spec.read.selection import read_selection
from opgen.spec.schema import settings_schema

# It is spelt out in #include lines, and no search for records enters a hidden folder.
_SUPPORT_FOLDER = re.compile(r"\w[\w.+-]{0,63}(?:/\w[\w.+-]{0,63})*")


def load_settings(data: bytes, path: Path, layouts: Iterable[str]) -> tuple[Settings | None, tuple[Finding, ...]]:
    root, report = read_document(data, str(path), settings_schema(layouts), frozenset())
    defaults, folder = Settings(), path.parent
    if namespace := root["torch_namespace"]:
        check_identifier(namespace.text, namespace, report)
    support = posixpath.normpath(root["support"].text.strip().replace("\\", "/")) if root["support"] else ""
    if support and not _SUPPORT_FOLDER.fullmatch(support):
        hint = "use plain folder names joined by `/`, such as `support` or `common/opgen`"
        message = f"`{root['support'].text}` cannot name a folder inside `out`"
        report.add(lints.INVALID_VALUE, root["support"], message, hint)
    specs = [node.value for node in root["specs"].each()] or defaults.specs
    settings = Settings(
        root=folder,
        specs=tuple(folder / entry for entry in specs),
        out=folder / root.get("out", defaults.out),
        support=support,
        layout=root.get("layout", defaults.layout),
        license_header=root.get("license_header", "").strip("\n"),
        templates=folder / root.get("templates") if root["templates"] else None,
        ignore=frozenset(node.text.strip().lower() for node in root["lint"]["ignore"].each()),
        generate=read_selection(root["generate"], None, report),
        readme_language=root.get("readme_language", defaults.readme_language),
        torch_namespace=root.get("torch_namespace", defaults.torch_namespace),
    )
    return None if report.failed else settings, report.findings
