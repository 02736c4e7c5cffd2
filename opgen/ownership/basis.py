"""The files that a plan was made from, besides the spec and the settings.

While they are unchanged, the plan would come out the same, and a cached one is used.
"""

from collections.abc import Mapping
from typing import NamedTuple

from opgen.workspace.record import digest_on_disk
from opgen.workspace.registrations import Registration, ScannedSources


class Basis(NamedTuple):
    digests: Mapping[str, str | None]
    """The digest of every file that was looked for, by its path. None where there was no file."""
    sources: ScannedSources
    rivals: list[Registration]
    """What those sources registered."""

    def still_holds(self) -> bool:
        unchanged = all(digest_on_disk(path) == found for path, found in self.digests.items())
        return unchanged and self.sources.registrations() == self.rivals
