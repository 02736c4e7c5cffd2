version: 1
specs: [specs]
out: ops
layout: ops-nn
license_header: An example licence.
generate: {only: [def]}
lint: {ignore: [unused-name]}
readme_language: zh
torch_namespace: stored
