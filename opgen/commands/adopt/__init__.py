"""`opgen adopt`: hands hand-written files over to opgen, once they are shown to agree with the spec.

Each kind has a module here with a function `propose`, which takes a `Request`, writes nothing, and returns a
`Proposal`. The module `handover` carries proposals out.
"""
