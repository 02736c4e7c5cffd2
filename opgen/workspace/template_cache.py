"""Keeps compiled templates in the cache: compiling them takes longer than the rest of a one-spec run."""

from pathlib import Path

import jinja2
from jinja2.bccache import Bucket

from opgen.codegen.templates import environment
from opgen.workspace.cache import Slot


class _TemplateCache(jinja2.BytecodeCache):
    def __init__(self, sandboxed: bool) -> None:
        self._sandboxed = sandboxed

    def load_bytecode(self, bucket: Bucket) -> None:
        if isinstance(known := self._slot(bucket).read(), bytes):
            bucket.bytecode_from_string(known)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._slot(bucket).write(bucket.bytecode_to_string())

    def _slot(self, bucket: Bucket) -> Slot:
        # The sandbox compiles the same template to other code.
        return Slot("templates", f"{bucket.key} {self._sandboxed}", (bucket.checksum, jinja2.__version__))


def cache_templates(overrides: Path | None, enabled: bool) -> None:
    env = environment(overrides)
    env.bytecode_cache = _TemplateCache(env.sandboxed) if enabled else None
