"""Seeded mistakes in a spec's text, of the kinds that typing and pasting make."""

import re

_TOKEN = re.compile(r"\w+|\s+|.")
_STRANGERS = (
    *("[]", "{}", "~", "''", "-1", "-2", "0", "1e999", "9" * 30, ".nan", "true", "[[1]]", "{a: b}", "[{}]", "中文"),
    *("&a ", "*a", "<<: ", "!!int ", "? ", "- ", ": ", ",", "\t", '"', '"\\0"', "|\n", "None", "unknown", "unset"),
    *("dynamic", "optional", "virtual", "error", "ALL", "NCHW", "string", "tensor", "list_dtype", "x.format"),
)


def mutated(text, generator):
    for _ in range(generator.choice((1, 1, 2, 4))):
        pieces = text.splitlines(keepends=True) if generator.random() < 0.3 else _TOKEN.findall(text)
        here, there = generator.randrange(len(pieces)), generator.randrange(len(pieces))
        words = [index for index, piece in enumerate(pieces) if piece.isalnum()] or [here]
        match generator.randrange(6):
            case 0:
                pieces[here] = ""
            case 1:
                pieces.insert(here, pieces[there])
            case 2:
                pieces[generator.choice(words)] = pieces[generator.choice(words)]
            case 3 | 4:
                pieces[generator.choice(words)] = generator.choice(_STRANGERS)
            case _:
                pieces[here] = re.sub(r"(?<=: ).*", lambda _: generator.choice(_STRANGERS), pieces[here])
        text = "".join(pieces)
    return text
