"""The pages of the manual, and the blocks of code on them."""

import re

from tests.support.checkout import ROOT

README, TUTORIAL = ROOT / "README.md", ROOT / "docs/tutorial.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$", re.DOTALL | re.MULTILINE)


def blocks(page, language):
    return [block["code"] for block in FENCE.finditer(page.read_text("utf-8")) if block["language"] == language]


def assert_quotes(quote, whole):
    """Indentation does not count. `...` stands for any text or, on a line of its own, for any lines."""
    quoted, found = ("\n".join(line.strip() for line in text.splitlines()) for text in (quote, whole))
    pattern = re.escape(quoted).replace(re.escape("\n...\n"), "\n(?:.*\n)*").replace(re.escape("..."), ".*")
    assert re.search(f"^{pattern}$", found, re.MULTILINE), f"{quote}\nis not in\n{whole}"
