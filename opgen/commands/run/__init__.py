"""`opgen run`: executes one call of one spec, then saves its tensors or judges a kernel's against them."""
