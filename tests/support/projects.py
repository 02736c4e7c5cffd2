"""Small projects on disk, for tests of the commands."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.cli import opgen

SPEC = """\
op: Scale
category: math
types:
  T: [float16, float32, int32]
inputs:
  x: {dtype: T}
outputs:
  y: {dtype: T, shape: x.shape}
socs: [ascend910b, ascend950]
rows:
  - T: [float16, float32]
"""

DEF = "generated/math/scale/op_host/scale_def.cpp"
RECORD = "generated/math/scale/.opgen.json"


def git(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout


@dataclass(frozen=True)
class Tree:
    root: Path

    def __truediv__(self, name):
        return self.root / name

    def write(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_bytes(text.encode() if isinstance(text, str) else text)

    def read(self, name):
        return (self / name).read_text(encoding="utf-8")

    def append(self, name, text):
        self.write(name, self.read(name) + text)

    def replace(self, name, old, new):
        assert old in self.read(name)
        self.write(name, self.read(name).replace(old, new))

    def run(self, *arguments):
        return opgen(*arguments, cwd=self.root)

    def succeeds(self, *arguments):
        result = self.run(*arguments)
        assert result.status == 0, result.out + result.err
        return result

    def findings(self, *arguments):
        return json.loads(self.run(*arguments, "--format", "json").out)

    def contents(self, folder="."):
        top = self / folder
        files = (path for path in top.rglob("*") if path.is_file() and ".git" not in path.parts)
        return {path.relative_to(top).as_posix(): path.read_bytes() for path in files}

    def stamps(self):
        """Differs once anything has been written, even with the same bytes."""
        return {path: (path.lstat().st_ino, path.lstat().st_mtime_ns) for path in self.root.rglob("*")}

    def commit(self):
        if not (self / ".git").exists():
            git(self.root, "init", "--quiet")
        git(self.root, "add", "--all")
        git(self.root, "commit", "--quiet", "--allow-empty", "--message", "Save")

    def clone(self, target, *options):
        self.commit()
        git(self.root, "clone", "--quiet", *options, ".", target)
        return Tree(target)
