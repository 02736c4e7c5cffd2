"""What is kept of a compiler's messages, and of a sanitizer's report."""

import pytest

from opgen.native.messages import explain_build, explain_crash
from opgen.native.toolchain import BuildError


def test_the_memory_limit_is_named_in_place_of_the_map_that_follows_it():
    output = "\n".join(
        [
            "==7==AddressSanitizer: hard rss limit exhausted (4096Mb vs 4183Mb)",
            "==7==Process memory map follows:",
            *["\t0x7f7a530fd000-0x7f7a530ff000\t[stack]"] * 40,
            "==7==End of process memory map.",
        ]
    )
    assert explain_crash(output) == "it takes more than the limit of 4096 MiB of memory"


def test_a_kernels_crash_shows_only_its_own_frames():
    output = """\
op_kernel/my.cpp:9:14: runtime error: division by zero
    #0 0x55d0 in my_entry op_kernel/my.cpp:9
    #1 0x55d1 in standin0::Enter(unsigned char**) _/_/standin.kernel.cpp:8
    #2 0x7f30 in start_thread nptl/pthread_create.c:442
"""
    assert explain_crash(output).splitlines()[1:] == ["  at op_kernel/my.cpp:9"]


FIRST = ["op_kernel/my.cpp:5:3: error: 'GlobalTensor' was not declared", "    5 |   GlobalTensor<float> x;"]
CHAIN = ["In file included from /lib/kernel_operator.h:5,", "                 from standin.kernel.cpp:1:"]
NOTE = ["/my lib/device_tensors.h:89:8: note: 'AscendC::GlobalTensor' declared here", "   89 | struct GlobalTensor {"]
SECOND = ["op_kernel/my.cpp:7:3: error: 'y' is private", "op_kernel/my.h:2:7: note: declared private here"]


@pytest.mark.parametrize(("later", "kept"), [([], NOTE), (SECOND, SECOND)])
def test_notes_on_the_stand_in_make_room_for_further_errors(later, kept):
    error = BuildError("\n".join([*FIRST, *CHAIN, *NOTE, *later]), "my.cpp")
    assert explain_build(error).splitlines() == ["it does not compile", *FIRST, *kept]
