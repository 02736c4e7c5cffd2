# Operators for the standalone ACLNN project.
specs: .
out: ../../generated/aclnn
layout: aclnn-launch
torch_namespace: cann_bench
