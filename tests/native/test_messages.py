"""What is kept of a sanitizer's report."""

from opgen.native.messages import explain_crash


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
