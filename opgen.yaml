specs: specs
out: generated
