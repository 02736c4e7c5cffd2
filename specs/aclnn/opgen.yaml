# Operators for the standalone ACLNN project.
specs: .
out: ../../generated/aclnn
support: csrc/ops/_support
layout: aclnn-launch
torch_namespace: cann_bench
# That project's operators are meant to replace CANN's own.
lint: {ignore: [builtin-name]}
