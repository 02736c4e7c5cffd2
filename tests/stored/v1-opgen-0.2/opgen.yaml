version: 1
specs: specs
out: ops
support: support
generate: {only: [def]}
