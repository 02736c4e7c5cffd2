"""The def goes on leading the build to the kernel that the folder has, or a finding says that it does not."""

import pytest

from tests.support.projects import SPEC

SPEC_PATH = "specs/scale.yaml"
FOLDER = "generated/math/scale"
KERNEL = f"{FOLDER}/op_kernel/scale.cpp"
LEFT_OUT = "generate: {except: [kernel]}\n"


def spec(op, name="scale", value=""):
    return SPEC.replace("op: Scale", f"op: {op}\nname: {name}").replace("x.shape", f"x.shape{value}")


def generate(tree, text):
    tree.write(SPEC_PATH, text)
    return tree.succeeds("generate").out


def test_an_edited_starter_is_still_found_once_the_kernel_is_left_out(tree):
    generate(tree, spec("Scale2D", "scale2d"))
    tree.append("generated/math/scale2d/op_kernel/scale2d.cpp", "// mine\n")
    assert "warning" not in generate(tree, spec("Scale2D", "scale2d") + LEFT_OUT)
    assert '"opInterface.value", "scale2d"' in tree.read("generated/math/scale2d/op_host/scale2d_def.cpp")


def test_a_generated_kernel_that_is_left_out_needs_its_names_in_the_spec(tree):
    text = spec("Scale2D", "scale2d", ", value: x + x")
    generate(tree, text)
    for _ in range(2):
        assert "warning[unnamed-kernel]" in generate(tree, text + LEFT_OUT)
    names = "config: {extend: {opFile.value: scale2d, opInterface.value: scale2d}}\n"
    assert "warning" not in generate(tree, text + LEFT_OUT + names)


def test_an_edited_kernel_stays_the_entry_when_the_op_type_changes(generated):
    generated.append(KERNEL, "// mine\n")
    assert "name is not the one that the build calls, `scale_two`" in generate(generated, spec("ScaleTwo"))
    assert not (generated / f"{FOLDER}/op_kernel/scale_two.cpp").exists()
    generated.replace(KERNEL, "void scale(", "void scale_two(")
    assert "stale-kernel-entry" not in generate(generated, spec("ScaleTwo"))


@pytest.mark.parametrize("value", ["", ", value: x + x"])
@pytest.mark.parametrize(("code", "warns"), [("// mine\n", False), ("__global__ void other(GM_ADDR x) {}\n", True)])
def test_a_file_of_the_users_stands_in_for_the_forwarder(tree, value, code, warns):
    tree.write(KERNEL, code)
    assert ("calls, `scale_two`" in generate(tree, spec("ScaleTwo", value=value))) == warns
    tree.succeeds("generate", "--check")
    assert tree.read(KERNEL) == code
    (tree / KERNEL).unlink()
    tree.succeeds("generate", "--strict")
    assert '#include "scale_two.cpp"' in tree.read(KERNEL)
