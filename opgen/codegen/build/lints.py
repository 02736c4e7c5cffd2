"""The lint rules for what CANN's build would refuse or misread."""

from opgen.diagnostics import LintRule

BUILD_REFUSES = LintRule(
    "build-refuses",
    "error",
    "`op_build` or a script of CANN's kernel build fails on this. The scripts turn each def into Python source, with "
    "the attrs as parameters, so `lambda` cannot name an attr and infinity cannot be a default. Most such failures "
    "stop the build of every operator in the repo.",
)
BUILD_MISREADS = LintRule(
    "build-misreads",
    "warning",
    "CANN's kernel build goes on, but with another value than the spec's. It cuts a default at `=`, for example, and "
    "ignores some settings of binary.json.",
)
KERNEL_NOT_FOUND = LintRule(
    "kernel-not-found",
    "error",
    "The build would not find the kernel, and may skip it and still succeed. It takes the operator's folder from "
    "`opFile.value`, which must be the spec's `name`, or that and `_apt`.",
)
DUPLICATE_BINARY_KEY = LintRule(
    "duplicate-binary-key",
    "warning",
    "Two binaries have one lookup key, so the runtime only ever runs one of them. In the default mode the key holds "
    "the dtypes and formats of the required and dynamic ports, and nothing about optional ports or attrs.",
)
SHARED_BINARY = LintRule(
    "shared-binary",
    "warning",
    "Rows with different dtypes are served by one binary, whose `DTYPE_<PORT>` macros are those of one of them. That "
    "is so where rows differ only in an optional port, or where `bin_query_dtype` joins them. The kernel must learn "
    "the dtype from the tiling key, or treat the dtypes alike; in that case, switch this off.",
)
MISSING_BINARY_VARIANT = LintRule(
    "missing-binary-variant",
    "warning",
    "A row lacks binaries for attr values, absent inputs or keys that other rows have, so such calls fail with "
    '"Cannot find bin of op". `binary.variants` gives them to every row.',
)
UNLISTED_BINARY = LintRule(
    "unlisted-binary",
    "warning",
    "The build compiles a binary, but does not list it under its op type and a key in binary_info_config.json. "
    "Callers that look there, such as an aclnn API that the build derives, do not find it.",
)
