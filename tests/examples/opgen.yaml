# Specs in their plainest form, which must keep working as they are written. Their output is not kept.
specs: .
out: ../../build/examples
support: support
