"""What a plan was made from, beside the spec and the settings. While that is unchanged, the plan would be too."""

from collections.abc import Mapping
from typing import NamedTuple

from opgen.workspace.record import digest_on_disk
from opgen.workspace.registrations import Registration, ScannedSources


class Basis(NamedTuple):
    digests: Mapping[str, str | None]
    """By path, of every file that was looked for. None where there was none."""
    sources: ScannedSources
    rivals: list[Registration]
    """What those sources registered."""

    def still_holds(self) -> bool:
        unchanged = all(digest_on_disk(path) == found for path, found in self.digests.items())
        return unchanged and self.sources.registrations() == self.rivals
