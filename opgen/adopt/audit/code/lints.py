"""Where an operator's inference, tiling, kernel or L0 code disagrees with its def."""

from opgen.diagnostics import LintRule

ATTR_READ_TYPE = LintRule(
    "attr-read-type",
    "error",
    "Inference or tiling reads an attr as another type than it has. CANN casts the pointer and checks nothing, so the "
    "code gets other bytes than the attr's value. It is a warning for a bool that is read in 64 bits where only a "
    "hand-written API can call the operator, since an L0 function stores it so.",
)
ATTR_READ_NARROW = LintRule(
    "attr-read-narrow",
    "warning",
    "Inference or tiling reads an `Int` attr, which is stored in 64 bits, through a narrower type. Values that fit "
    "are read correctly. A larger one is cut short before any check can refuse it.",
)
INDEX_PAST_LAST = LintRule(
    "index-past-last",
    "error",
    "Inference or tiling asks for an input, output or attr past the operator's last, and gets a null pointer or no "
    "dtype. It is a warning where the code carries on after a null pointer. It is also one for an attr of an operator "
    "without a prototype, if its L0 function passes that attr all the same, or if no caller is known. "
    "`GetOptionalInput...` is reported only if the file never asks for one of the operator's optional inputs.",
)
INDEX_NAME = LintRule(
    "index-name",
    "warning",
    "A constant is named after one port or attr, and holds the index of another. Either the code reads the wrong one, "
    "or the name misleads.",
)
INPUT_AFTER_OPTIONAL = LintRule(
    "input-after-optional",
    "error",
    "An input that follows an optional one is read with a getter such as `GetInputShape`, which counts only the "
    "tensors that a call has. Without the optional input, it gives the next tensor or a null pointer. It is a warning "
    "where the code is written as if the optional input were required.",
)
REGISTERED_FOR_OTHER_OP = LintRule(
    "registered-for-other-op",
    "error",
    "Inference or tiling is registered for an op type that the folder does not declare, and the operator has none. It "
    "is a warning for inference that nothing is known to run: the folder has no prototype, and its hand-written aclnn "
    "API never calls `INFER_SHAPE` for the operator.",
)
BROADCAST_OMITS_INPUT = LintRule(
    "broadcast-omits-input",
    "warning",
    "Inference is `InferShape4Broadcast` without a count, which reads two inputs, but the operator has more. The "
    "output's shape is wrong when a later input is the largest. That does no harm if those are always scalars.",
)
KERNEL_ENTRY_NAME = LintRule(
    "kernel-entry-name",
    "error",
    "The kernel's file has no entry of the name that the build calls: the def's `opInterface.value`, or else the op "
    "type in snake case.",
)
KERNEL_ENTRY_COUNT = LintRule(
    "kernel-entry-count",
    "error",
    "The kernel's entry has another number of parameters than the build passes: one for each input and output, one "
    "for shapes if an output's shape depends on the computation, the workspace and the tiling data.",
)
KERNEL_ENTRY_ORDER = LintRule(
    "kernel-entry-order",
    "error",
    "The kernel's entry names its parameters after ports, but in another order than the def. The build passes them "
    "by position.",
)
TILING_KEY_NOT_IN_KERNEL = LintRule(
    "tiling-key-not-in-kernel",
    "error",
    "Tiling sets a key that no `TILING_KEY_IS` of the kernel tests. The build compiles a function for each tested "
    "key, so the launch finds none.",
)
REPEATED_TILING_KEY = LintRule(
    "repeated-tiling-key",
    "warning",
    "One condition of the kernel, or one chain of `else if`, tests a tiling key twice. The second test decides "
    "nothing, and was often meant for another key.",
)
SYNC_WITHOUT_BATCH_MODE = LintRule(
    "sync-without-batch-mode",
    "error",
    "The kernel calls `SyncAll`, but tiling never calls `SetScheduleMode(1)`, which makes all blocks start together. "
    "Two such kernels on different streams can each hold some cores and wait for the rest for ever. It is a warning "
    "where tiling includes another operator's tiling that the audit cannot find, since that may set the mode.",
)
L0_DTYPE_WITHOUT_ROW = LintRule(
    "l0-dtype-without-row",
    "error",
    "The L0 function lists a dtype as one for the AI Core, but the def has no row with it for that SoC. Such a call "
    "finds no kernel. It is a warning where the SoC's binary.json builds one for the dtype all the same, and "
    "where the aclnn API lists the dtype only for ascend950 and so refuses it on this SoC.",
)
