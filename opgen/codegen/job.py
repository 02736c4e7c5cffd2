"""What a kind of file is given, and what it gives back."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field

from opgen.codegen import support
from opgen.codegen.comments import banner
from opgen.codegen.kept import Kept
from opgen.codegen.layouts import OPTIONAL_EVERYWHERE, Layout, relative
from opgen.codegen.templates import environment
from opgen.spec.model import Operator
from opgen.spec.model.settings import Settings

# A def or inference of its own would overwrite CANN's.
_KINDS_FOR_BUILT_IN_OP = ("host_cpu", "golden", "readme")


@dataclass(frozen=True)
class File:
    kind: str
    """One of `KINDS`, or `binary/<soc>`."""
    path: str
    """Relative to the operator's folder, with `/`. Shared support headers and `PROJECT_PARTS` lie outside it."""
    text: str
    starter: bool = False
    support: tuple[str, ...] = ()
    """The support headers that it includes."""


@dataclass(frozen=True)
class Job:
    """One operator to render."""

    op: Operator
    layout: Layout
    settings: Settings
    spec: str
    """How generated files name their spec: never an absolute path."""
    kept: Kept = field(default_factory=Kept)

    def path(self, role: str, arch: str | None = None, **parts: str) -> str:
        """Where the layout puts one of this operator's files."""
        if role == "graph_infer" and role not in self.layout.moved:
            is_in_host = (self.op.generate.graph_infer_in or self.settings.generate.graph_infer_in) == "op_host"
            role = "graph_infer_in_host" if is_in_host else role
        return self.layout.path(role, self.op, arch, **parts)

    def wants(self, kind: str) -> bool:
        """Whether opgen writes `kind`, or `binary/<soc>`: the spec decides, then the settings, then the layout."""
        family = kind.partition("/")[0]
        if family not in (*self.layout.kinds, *self.layout.optional_kinds, *OPTIONAL_EVERYWHERE):
            return False
        if family == "cmake" and self.op.host_folder:
            return False
        by_project = self.settings.generate.wants(kind, by_default=family in self.layout.kinds)
        if self.op.host_cpu and self.op.host_cpu.builtin and not self.op.socs:
            by_project = by_project and family in _KINDS_FOR_BUILT_IN_OP
        return self.op.generate.wants(kind, by_default=by_project)

    def support_folder(self, start: str = "") -> str:
        """Where the support headers are, seen from `start`, which is relative to the operator's folder."""
        home = self.layout.folder(self.op)
        return posixpath.relpath(self.settings.support or f"{home}/{support.OWN_FOLDER}", f"{home}/{start}")

    def text(self, template: str, /, **values: object) -> str:
        """Lays out `templates/<template>`, which also sees `op` and `layout`."""
        return (
            environment(self.settings.templates).get_template(template).render(values, op=self.op, layout=self.layout)
        )

    def file(
        self,
        kind: str,
        path: str,
        template: str,
        /,
        *,
        starter: bool = False,
        uses: Sequence[str] = (),
        **values: object,
    ) -> File:
        """A file made of the licence header, the note that says who owns it, and the template's text.

        The template sees `support_includes`, the lines that include the support headers in `uses`, and `library`,
        their namespace. Its `path_to(role)` is how this file names another of the operator's.
        """
        folder = self.support_folder(posixpath.dirname(path)) if uses else ""
        includes = "\n".join(f'#include "{folder}/{support.file_name(header)}"' for header in uses)
        values["path_to"] = lambda role: relative(self.path(role), path)
        text = self.text(template, support_includes=includes, library=support.NAMESPACE, **values)
        starter = starter or path in self.kept.edited
        head = banner(path, self.settings.license_header, self.spec, starter)
        return File(kind, path, head + text, starter, tuple(uses))
