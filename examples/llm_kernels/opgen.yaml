specs: specs
out: ops
support: support
