"""Which of an operator's files a repo's build takes. A fault in any other file can do no harm."""

import os
from pathlib import Path

from opgen.adopt.readers.repo import Repo
from opgen.adopt.readers.source import open_source

TEMPLATES = "scripts"
"""The repos keep the model for new operators below this folder. It is incomplete on purpose, and never built."""


def top_folder(repo: Repo, folder: Path) -> str:
    """The folder at the repo's top that holds the operator, such as `math` or `experimental`."""
    return next(iter(Path(os.path.relpath(folder, repo.top)).parts), "")


def takes_config(repo: Repo, folder: Path, soc: str, config: Path) -> bool:
    """Whether the build reads this binary.json or ini. Without a binary.json, it derives the binaries from the def."""
    is_misnamed = config.suffix == ".json" and config.name != f"{folder.resolve().name}_binary.json"
    return not is_misnamed and not repo.lacks(soc) and _reads_configs(repo)


def _reads_configs(repo: Repo) -> bool:
    """ops-transformer has the CMake file that would read them, but no other file includes it."""
    top = open_source(repo.top / "CMakeLists.txt").text
    modules = {path.name: open_source(path).text for path in (repo.top / "cmake").glob("*.cmake")}
    everything = "".join([top, *modules.values()])
    included = [text for name, text in modules.items() if name in everything]
    return any("_binary.json" in text for text in [top, *included])
