"""Follows the tutorial from start to end, taking each step from the page as a reader would.

The words before a block say what to do with it. A block of text quotes the output of the commands before it.
A command must succeed, unless its comment says `fails`.
"""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from tests.support.cli import opgen
from tests.support.manual import FENCE, TUTORIAL, assert_quotes
from tests.support.projects import git


class Reader:
    def __init__(self, folder):
        self.folder, self.printed = folder, ""

    def follow(self, words, language, code):
        if language == "sh":
            self.printed = "".join(map(self.run, code.splitlines()))
        elif language == "text":
            assert_quotes(code, self.printed)
        else:
            self.use_file(words, code)

    def run(self, line):
        program, *arguments = shlex.split(line, comments=True)
        if program == "cd":
            self.folder /= arguments[0]
            return ""
        if program == "git":
            return git(self.folder, *arguments)
        if program == "opgen":
            result = opgen(*arguments, cwd=self.folder)
            status, printed = result.status, result.out + result.err
        else:
            no_toolkit = {"PATH": os.environ["PATH"]}
            process = subprocess.run([program, *arguments], cwd=self.folder, env=no_toolkit, capture_output=True)
            status, printed = process.returncode, (process.stdout + process.stderr).decode()
        assert status == (1 if line.endswith("# fails") else 0), f"{line}\n{printed}"
        return printed

    def use_file(self, words, code):
        instruction = re.search(r"(save this as|add this to|make this change in|formula in) `(\S+)`:$", words, re.I)
        assert instruction, f"nothing says what to do with the block after: {words}"
        file = self.folder / instruction[2]
        text = file.read_text("utf-8") if file.exists() else ""
        match instruction[1].lower():
            case "save this as":
                file.write_text(code, "utf-8")
            case "add this to":
                file.write_text(text + code, "utf-8")
            case "make this change in":
                old, new = ("".join(line[1:] for line in code.splitlines(True) if line[0] == sign) for sign in "-+")
                assert text.count(old) == 1
                file.write_text(text.replace(old, new), "utf-8")
            case _:
                assert_quotes(code, text)


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_the_tutorial_works_as_it_is_written(tmp_path):
    page, reader = TUTORIAL.read_text("utf-8"), Reader(tmp_path)
    steps = list(FENCE.finditer(page))
    assert 2 * len(steps) == page.count("```")
    for step in steps:
        paragraph = page[: step.start()].rstrip().rpartition("\n\n")[2]
        reader.follow(" ".join(paragraph.split()), step["language"], step["code"])
