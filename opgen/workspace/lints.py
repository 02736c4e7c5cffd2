"""The lint rules about a project as a whole, and about the files that `generate` finds in its way."""

from pathlib import Path

from opgen.diagnostics import Finding, LintRule, Position

UNREADABLE_FILE = LintRule(
    "unreadable-file",
    "error",
    "A file that opgen needs cannot be opened. The message gives the system's reason.",
    fatal=True,
)
UNSEARCHED_FOLDER = LintRule(
    "unsearched-folder",
    "warning",
    "A search for operator folders could not look everywhere. A symbolic link leads nowhere, or a folder in the output "
    "folder cannot be read, so the run says nothing about the operators that may be there.",
)
INVALID_IGNORE = LintRule(
    "invalid-ignore",
    "error",
    "The settings switch off a lint rule that does not exist, or one that is always on. `opgen explain` lists "
    "the rules.",
    fatal=True,
)
DUPLICATE_FOLDER = LintRule(
    "duplicate-folder",
    "error",
    "Two specs claim one operator folder. The folder identifies an operator, so each spec would overwrite the other's "
    "files. Folders that differ only in letter case count as one, as they are one on macOS and Windows. Nor may one "
    "lie inside the other. Give one of the specs another `name` or `category`. The folder that the setting "
    "`support` names must be clear of every operator's in the same way.",
    fatal=True,
)
DUPLICATE_ORIGIN = LintRule(
    "duplicate-origin",
    "warning",
    "Two specs with one output folder name the same operator of TensorFlow or ONNX under `frameworks`. Each gets a "
    "plugin for it, and GE uses only one of them. Take the operator out of one spec. For ONNX, the specs may instead "
    "share out the `opsets`.",
)
UNBUILT_CATEGORY = LintRule(
    "unbuilt-category",
    "warning",
    "The output folder is a checkout of an operator repo, such as ops-math or ops-nn, whose build does not list the "
    "spec's `category`. The build passes without the operator. Choose a category from the list in the checkout's "
    "`cmake/variables.cmake` (in ops-transformer, `cmake/func.cmake`), which may also stand below `experimental/`, or "
    "add yours to that list.",
)
BUILTIN_NAME = LintRule(
    "builtin-name",
    "warning",
    "An operator that is built outside CANN's own repos has the op type or the aclnn name of one of CANN's. Once "
    "installed it takes the place of that one, also for graphs and programs that were written for CANN's ports and "
    "parameters. The check applies where opgen writes `op_api` or the output folder has a `CMakeLists.txt`, unless "
    "that folder lies in a checkout of CANN's. Choose another `op`, or switch the rule off if you mean to replace it.",
)
TEMPLATE_ERROR = LintRule(
    "template-error",
    "error",
    "One of the project's own templates cannot be rendered. It has a syntax error, uses a name that it is not given, "
    "or does something that the sandbox forbids. Compare it with the built-in template of the same name.",
    fatal=True,
)
EDITED_FILE = LintRule(
    "edited-file",
    "error",
    "A file that `generate` would replace or remove is not as opgen left it. A person wrote or edited it, so opgen "
    "writes nothing. Move the edit into the spec and run `opgen generate --force`, or keep the file for good with "
    "`opgen eject`, or by leaving its kind out with `generate: {except: [...]}`. `opgen generate --diff` shows the "
    "difference.",
    fatal=True,
)
CANNOT_EJECT = LintRule(
    "cannot-eject",
    "error",
    "`opgen eject` has no generated files to hand over. The kind is left out, has only starters, or has no file for "
    "this spec. Or its files, or a kernel's tiling, are missing or out of date: run `opgen generate` first.",
    fatal=True,
)
CANNOT_ADOPT = LintRule(
    "cannot-adopt",
    "error",
    "`opgen adopt` leaves an operator's hand-written files as they are, because it cannot show that nothing would be "
    "lost. The message says what stands in the way.",
    fatal=True,
)
SECOND_REGISTRATION = LintRule(
    "second-registration",
    "error",
    "A file that opgen does not own already registers what a generated file would. CANN's build compiles every source "
    "in the folder, and a second prototype, def, inference or tiling function for one op type silently replaces the "
    "first or fails to link. Of two plugins for one operator of TensorFlow or ONNX, GE uses only one. Remove the "
    "hand-written registration, or leave that kind out with `generate: {except: [...]}`.",
)
BLOCKED_PATH = LintRule(
    "blocked-path",
    "error",
    "A file cannot be written where it belongs. The path passes through a symbolic link, which could lead out of the "
    "output folder, or a file stands where a folder is needed, or the reverse. `--force` does not override this.",
    fatal=True,
)
BAD_RECORD = LintRule(
    "bad-record",
    "error",
    "The record of what opgen wrote or adopted cannot be read. A merge may have left conflict marks in it, or a newer "
    "opgen wrote it. Restore either side from version control. Deleting it loses no code, but opgen then takes every "
    "file that differs from its output for a person's.",
    fatal=True,
)
ORPHANED_FOLDER = LintRule(
    "orphaned-folder",
    "warning",
    "An operator folder was generated from a spec that is gone, or that now claims another folder. CANN's build would "
    "still compile it, so `generate --check` fails. `opgen generate --prune` removes the files that opgen owns there. "
    "To keep them as your own, delete the folder's `.opgen.json`.",
)
LEFT_BEHIND = LintRule(
    "left-behind",
    "warning",
    "No spec yields a file any longer, but the file is yours, so opgen leaves it. It is a starter, or a file that was "
    "edited in a folder that is being pruned, and it may include headers that are gone. The warning is given once. "
    "Where the operator has a new folder, it says where your file belongs, until the old folder is pruned.",
)
STALE_CMAKE_SOCS = LintRule(
    "stale-cmake-socs",
    "warning",
    "The SoC list in an operator's `CMakeLists.txt` differs from the spec's. The file is a starter, so opgen does not "
    "update it, and the build makes no kernel for a SoC that it lacks. Edit the list, or delete the file to get a "
    "fresh starter. In a project that msopgen made, the list is `ASCEND_COMPUTE_UNIT` in `CMakePresets.json`. Where "
    "the kind `cmake` is left out, as after `import`, only a SoC that the list lacks is reported.",
)
STALE_DEF = LintRule(
    "stale-def",
    "warning",
    "The operator's def is yours, as the kind `def` is left out or ejected, and its SoCs, ports, attrs or rows differ "
    "from the spec's. CANN reads the def, while the files that opgen writes follow the spec. Make the same change in "
    "both.",
)
STALE_CMAKE_API = LintRule(
    "stale-cmake-api",
    "warning",
    "An operator's `CMakeLists.txt` says `ACLNNTYPE aclnn`, but the build cannot derive a working aclnn API from this "
    "def, and mostly stops. The file is a starter, so opgen does not update it. Say `aclnn_exclude`, or delete the "
    "file to get a fresh starter. In the layout `msopgen`, the build derives the API wherever it does not compile "
    "`op_api`.",
)
STALE_CMAKE_LAYOUT = LintRule(
    "stale-cmake-layout",
    "warning",
    "An operator's `CMakeLists.txt` was started for another layout than the settings now name. It calls the macros of "
    "another repo, so the build fails, or passes over the operator's tests and plugins. The file is a starter, so "
    "opgen does not update it. Delete the operator's CMake files to get fresh starters.",
)
STALE_OP_TYPE = LintRule(
    "stale-op-type",
    "warning",
    "A starter registers its function for another op type than the spec's, as after `op` has changed and `name` has "
    "not. It still compiles, and the operator then has no inference or tiling.",
)
STALE_KERNEL_ENTRY = LintRule(
    "stale-kernel-entry",
    "warning",
    "The entry function in a kernel starter has other parameters than the spec's ports give it, or other template "
    "parameters than `tiling.key` does. CANN passes both by position, so the kernel would take one for another, or "
    "fail to compile. Or it has another name than the def gives it, and is not found. opgen does not update a "
    "starter: edit it, or delete the file to get a fresh one.",
)
KERNEL_OF_OTHER_TILING = LintRule(
    "kernel-of-other-tiling",
    "warning",
    "A kernel and its tiling were generated for each other, and only one of them still follows the spec. Tiling plans "
    "its fields and its tiles for the kernel that opgen would generate now, which may need less UB than yours.\n\n"
    "Beside an ejected kernel, opgen then leaves the tiling as it is, and new rows and checks do not reach it. Make "
    "the kernel fit and run `opgen eject kernel` again, or eject `tiling` too.\n\n"
    "Where `kernel` is left out, the warning comes from the run that changes the tiling. Compare with `generate "
    "--diff`, and add what is missing under `tiling.ub_scratch`; or leave `tiling` out too. Where `tiling` is "
    "ejected, it comes from the run that changes the kernel.",
)
UNNAMED_KERNEL = LintRule(
    "unnamed-kernel",
    "warning",
    "The folder has a kernel that opgen generated before `kernel` was left out. `op_build` derives other names for it "
    "than opgen does, and the def no longer states opgen's, so the build does not find it. State them in "
    "`config.extend`, or delete the file if another kernel has taken its place.",
)


def lost_folder(link: Path) -> Finding:
    message = "this symbolic link leads nowhere, so no operator behind it was looked at"
    return UNSEARCHED_FOLDER.at(Position(str(link)), message, "restore what it points to, or remove it")
