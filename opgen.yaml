specs: specs
out: generated
support: support
