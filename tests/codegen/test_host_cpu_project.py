"""The CMake project of a Host CPU operator, configured against toolkits with and without GE's graph builders."""

import shutil
import subprocess

import pytest

from tests.support.kernels import spec_of

pytestmark = pytest.mark.skipif(not shutil.which("cmake"), reason="needs CMake")

LACKS = "No graph builders are built"


@pytest.fixture
def configure(render, tmp_path):
    def configure(toolkit, host_cpu="true", *options):
        for path, text in render(spec_of("a + b", socs="", extra=f"host_cpu: {host_cpu}")).items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_text(text, "utf-8")
        said = ""
        for arguments in (
            ["-S", "host_cpu", "-B", "build", "-G", "Unix Makefiles", f"-DASCEND_HOME_PATH={toolkit}", *options],
            ["--build", "build", "--target", "help"],
        ):
            done = subprocess.run(["cmake", *arguments], cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            said += done.stdout
        assert "... cust_opapi" in said
        return said

    return configure


@pytest.fixture
def toolkit(cann_sources, tmp_path):
    """With GE's own CMake module. Configuring only looks for the generator, so an empty program stands for it."""
    folder = tmp_path / "toolkit"
    for name in ("include/ge", "bin"):
        (folder / name).mkdir(parents=True)
    (folder / "include/ge/cmake").symlink_to(cann_sources / "ge/cmake")
    (folder / "bin/gen_esb").touch(0o755)
    return folder


def test_a_toolkit_without_the_function_still_gets_the_library(configure, tmp_path):
    said = configure(tmp_path / "toolkit")

    assert LACKS in said
    assert "... graph_builders" not in said


def test_ges_function_takes_the_prototype(configure, toolkit, tmp_path):
    said = configure(toolkit)

    assert "... graph_builders" in said
    assert "... es_sample_so" in said
    assert (tmp_path / "build" / (tmp_path / "build/proto.cpp").read_text().split('"')[1]).is_file()


def test_a_toolkit_without_the_generator_still_gets_the_library(configure, toolkit):
    (toolkit / "bin/gen_esb").unlink()

    assert LACKS in configure(toolkit)


@pytest.mark.parametrize(("host_cpu", "options"), [("{builtin: true}", []), ("true", ["-DGRAPH_BUILDERS=OFF"])])
def test_none_are_built_for_a_built_in_op_type_or_when_turned_off(configure, toolkit, host_cpu, options):
    said = configure(toolkit, host_cpu, *options)

    assert LACKS not in said
    assert "... graph_builders" not in said
