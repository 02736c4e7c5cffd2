import subprocess

from opgen.codegen.comments import banner, cpp_comment_lines
from opgen.codegen.cpp import fill, string_literal
from tests.support.checkout import needs_gxx

HOSTILE = 'a */ b /* "c" \\ ??/ ???= %s\x01f\u202e 中文\nends in a backslash \\\n#error next line ??/'


@needs_gxx
def test_the_compiler_reads_literals_and_comments_as_text(tmp_path):
    comment = "".join(f"// {line}\n" for line in cpp_comment_lines(HOSTILE, 100))
    source = tmp_path / "main.cpp"
    source.write_text(
        banner("main.cpp", HOSTILE, HOSTILE, starter=False)
        + f"#include <cstdio>\n{comment}int main() {{ std::fputs({string_literal(HOSTILE)}, stdout); }}\n",
        "utf-8",
    )
    subprocess.run(["g++", "-Wall", "-Wextra", "-Werror", "-trigraphs", source, "-o", tmp_path / "main"], check=True)
    assert subprocess.run([tmp_path / "main"], capture_output=True, check=True).stdout == HOSTILE.encode()


def test_a_python_banner_is_only_comments():
    assert compile(banner("golden.py", HOSTILE, HOSTILE, starter=False), "golden.py", "exec").co_names == ()


def test_a_long_list_wraps_under_its_first_item():
    lines = fill("    f({", [f"item{number}" for number in range(50)], "});").split("\n")
    assert max(map(len, lines)) <= 120
    assert {line.index("item") for line in lines} == {7}
    assert "".join(lines).count("item") == 50
