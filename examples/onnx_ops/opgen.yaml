specs: specs
