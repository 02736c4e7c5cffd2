"""Derives from a spec the calls that test it. Nothing here imports NumPy.

Start at `derive`, which lists an operator's cases. Each row needs one valid call, which `samples` takes from the spec's
own cases or has `search` find. The search makes `choices` among `candidates` until they meet the spec's `conditions`.
`edge_shapes`, `sizes`, `tiling` and `probes` vary a valid call, and `draws` and `integers` say what random data it may
hold.
"""
