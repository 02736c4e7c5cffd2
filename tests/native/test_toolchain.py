import os
import shlex
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from opgen.native.compiler import NoCompiler
from opgen.native.processes import run_process
from opgen.native.store import Store
from opgen.native.toolchain import BuildError, Program, open_toolchain

MAIN = '#include "number.h"\nint twice(int);\nint main() { return twice(NUMBER); }\n'
FILES = {"main.cpp": MAIN, "twice.cpp": "int twice(int n) { return 2 * n; }\n", "number.h": "#define NUMBER 3\n"}


def program(files=FILES, **options):
    return Program(files, [path for path in files if path.endswith(".cpp")], libraries=(), **options)


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def build(tmp_path, monkeypatch, toolchain):
    """Builds with a toolchain of its own, and gives the program's exit status and the units that were compiled."""
    log = tmp_path / "log"
    logging = f'echo "$@" >> {shlex.quote(str(log))}\nexec {shlex.join(toolchain.compiler.command)} "$@"'
    monkeypatch.setenv("CXX", str(script(tmp_path / "my tools" / "c++", logging)))

    def build(built):
        log.write_text("")
        with open_toolchain(tmp_path / "build cache") as own:
            status = own.run(own.build(built)).status
        return status, {unit for unit in built.units if f"-c {unit}" in log.read_text()}

    return build


def test_only_what_an_edit_can_affect_is_compiled_again(build):
    assert build(program()) == (6, {"main.cpp", "twice.cpp"})
    assert build(program()) == (6, set())
    assert build(program({**FILES, "twice.cpp": "int twice(int n) { return n + n + 1; }"})) == (7, {"twice.cpp"})
    assert build(program({**FILES, "number.h": "#define NUMBER 4\n"}))[0] == 8
    assert build(program(flags=["-Dmain=main"]))[1] == {"main.cpp", "twice.cpp"}


def test_an_edit_to_a_header_outside_the_tree_is_seen(build, tmp_path):
    header = tmp_path / "common $ #1" / "number.h"
    header.parent.mkdir()
    outside = program({path: FILES[path] for path in ("main.cpp", "twice.cpp")}, include=[header.parent])
    header.write_text("#define NUMBER 1\n")
    assert build(outside)[0] == 2
    header.write_text("#define NUMBER 5\n")
    assert build(outside) == (10, {"main.cpp"})


@pytest.mark.parametrize("damage", [lambda data: data[: len(data) // 2], lambda data: data[:-1] + b"?"])
def test_a_damaged_cache_is_ignored(build, tmp_path, damage):
    build(program())
    for entry in (tmp_path / "build cache").iterdir():
        entry.write_bytes(damage(entry.read_bytes()))
    assert build(program()) == (6, {"main.cpp", "twice.cpp"})


def test_a_cache_that_cannot_be_written_only_costs_time(build, tmp_path):
    (tmp_path / "build cache").write_text("a file")
    assert build(program())[0] == 6


def test_runs_can_share_a_cache(build):
    with ThreadPoolExecutor(3) as threads:
        assert [status for status, _ in threads.map(build, [program()] * 3)] == [6, 6, 6]


def test_the_cache_drops_what_was_used_longest_ago(tmp_path):
    store = Store(tmp_path, most_bytes=2500)
    for age, key in enumerate("abc"):
        store.write(key, bytes(1000))
        os.utime(tmp_path / key, (age, age))
    store.read("a")
    store.trim()
    assert [key for key in "abc" if store.read(key)] == ["a", "c"]


def test_an_error_names_the_unit_and_no_temporary_folder(toolchain):
    with pytest.raises(BuildError) as caught:
        toolchain.build(program({"op_host/bad.cpp": "\nint main() { return missing; }\n"}))
    assert caught.value.unit == "op_host/bad.cpp"
    assert "op_host/bad.cpp:2:" in caught.value.output
    assert "opgen-native" not in caught.value.output


def test_a_program_is_stopped_at_its_time_limit(toolchain):
    endless = toolchain.build(program({"main.cpp": "int main() { for (volatile bool go = true; go;) {} }"}))
    finished = toolchain.run(endless, seconds=0.2)
    assert not finished.ok
    assert finished.ending.startswith("did not finish")


def test_a_program_from_the_cache_runs_though_another_process_starts_while_it_is_written(toolchain, monkeypatch):
    toolchain.build(program())
    write, start, neighbours = Path.write_bytes, subprocess.Popen, []

    def start_slowly(command, **options):
        return start(command, **options, preexec_fn=partial(time.sleep, 0.5) if command == ["true"] else None)

    def write_slowly(path, contents):
        with path.open("wb"):
            if path.name == "program":
                neighbours.append(threads.submit(run_process, ["true"], path.parent, 10, {}))
                time.sleep(0.2)
        write(path, contents)

    monkeypatch.setattr(subprocess, "Popen", start_slowly)
    monkeypatch.setattr(Path, "write_bytes", write_slowly)
    with ThreadPoolExecutor() as threads:
        assert toolchain.run(toolchain.build(program())).status == 6
    assert [each.result().status for each in neighbours] == [0]


def test_a_compiler_without_sanitizers_is_used_without_them(tmp_path, monkeypatch, toolchain):
    refusing = f'case "$*" in *-fsanitize*) exit 1;; esac\nexec {shlex.join(toolchain.compiler.command)} "$@"'
    monkeypatch.setenv("CXX", f"{shlex.quote(str(script(tmp_path / 'cxx', refusing)))} -DEXTRA=9")
    with open_toolchain(tmp_path / "cache") as own:
        assert own.compiler.sanitizers == ""
        assert own.run(own.build(program({"main.cpp": "int main() { return EXTRA; }"}))).status == 9


@pytest.mark.parametrize(
    ("cxx", "message"),
    [
        ("", "none of c.., g.., clang.. is on PATH"),
        ("g++-4", "CXX names `g..-4`, and there is no such program"),
        ("'g++", "unclosed quote"),
        ("old", "cannot build a C..17 program: unknown option -std"),
        ("text", "cannot be started"),
    ],
)
def test_the_lack_of_a_compiler_is_explained(tmp_path, monkeypatch, cxx, message):
    script(tmp_path / "old", "echo unknown option -std >&2; exit 1")
    script(tmp_path / "text", "").write_text("not a program")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("CXX", cxx)
    with pytest.raises(NoCompiler, match=message), open_toolchain(tmp_path / "cache"):
        pass
