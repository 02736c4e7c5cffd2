"""Seeded mutations of every kind of file go through the readers and all checks. OPGEN_FUZZ_ROUNDS makes it longer."""

import os
import random
import re

import pytest

from opgen.adopt.audit.folder import audit_operator
from opgen.adopt.folders import find_folders
from tests.adopt.readers.test_cpp import IDIOMS
from tests.support.operators import PATHS, TEXTS, def_text, write_operator

ROUNDS = int(os.environ.get("OPGEN_FUZZ_ROUNDS", "100"))

SPLINTERS = [
    *"(){}[]<>,;:.\"'`|#*&=\\\n\0中",
    *("/*", "*/", "//", "::", "-1", "1e999", "9" * 30, "null", "true", "[]", "{}", '""', "\n#if ", "\n#endif\n"),
    *("\n#define X X X\n", "${", "<tr>", '<td rowspan="9" colspan="9">', "<table>", "```", "(" * 300, "[" * 3000),
]
SEEDS = {kind: [text] for kind, text in TEXTS.items()}
SEEDS["def"] = [TEXTS["def"]] * len(IDIOMS) + [def_text(*idiom) for idiom in IDIOMS.values()]
SEEDS["readme"].append("<table><tr><th>" + TEXTS["readme"].replace("|\n|", "<tr><td>").replace("|", "<td>"))


def mutated(text, rng):
    """Mostly swaps words, which keeps the syntax and so reaches the later checks."""
    pieces = re.findall(r'"[^"\n]*"|\w+|\s+|.', text)
    words = [index for index, piece in enumerate(pieces) if piece[0].isalnum() or piece[0] == '"']
    for _ in range(rng.choice([1, 1, 2, 5])):
        index, word = rng.randrange(len(pieces)), rng.choice(words)
        match rng.randrange(6):
            case 0:
                pieces[index] = ""
            case 1:
                pieces[index] += rng.choice(SPLINTERS)
            case 2:
                pieces[word] = rng.choice(SPLINTERS)
            case 3:
                pieces[index] += "".join(pieces[word : word + rng.randrange(40)])
            case _:
                pieces[word] = pieces[rng.choice(words)]
    result = "".join(pieces)
    return result[: rng.randrange(len(result) + 1)] if rng.random() < 0.05 else result


@pytest.mark.parametrize("kind", SEEDS)
def test_no_mutation_raises(kind, tmp_path):
    (folder,) = find_folders([write_operator(tmp_path)])
    rules = set()
    for seed in range(ROUNDS):
        rng = random.Random(f"{kind} {seed}")
        text = mutated(rng.choice(SEEDS[kind]), rng)
        (tmp_path / PATHS[kind]).write_text(text, encoding="utf-8")
        for finding in audit_operator(folder):
            rules.add(finding.rule)
            assert min(finding.line, finding.column) >= 1, seed
            assert not finding.path.endswith(PATHS[kind]) or finding.line <= text.count("\n") + 1, seed
    assert rules, "the mutations never reached a check"
