"""Compiles small programs against the support library, with every warning an error and undefined behaviour fatal."""

import subprocess

from opgen.codegen import support

WARNINGS = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
CHECKS = ["-fsanitize=undefined", "-fno-sanitize-recover=all", "-D_GLIBCXX_ASSERTIONS", "-fno-exceptions"]


def library_files(*headers, folder=""):
    return {folder + support.file_name(each): support.header_text(each) for each in support.with_includes(headers)}


def run_program(folder, text, headers, stdin=""):
    """What the program prints. It is C++11, and its text follows the includes of those headers."""
    for name, header in library_files(*headers).items():
        (folder / name).write_text(header, "utf-8")
    includes = "".join(f'#include "{support.file_name(header)}"\n' for header in headers)
    (folder / "main.cpp").write_text(includes + text, "utf-8")
    command = ["g++", "-std=c++11", "-O0", *WARNINGS, *CHECKS, "main.cpp", "-o", "main"]
    built = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert built.returncode == 0, built.stderr[:5000]
    ran = subprocess.run([folder / "main"], input=stdin, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    return ran.stdout
