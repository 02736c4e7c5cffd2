"""Tells from a `CMakeLists.txt` which layout opgen started it for. The record does not say."""

# Text that the layout's starter has, and that a hand-written file is unlikely to. That of ops-cv begins with the whole
# of ops-math's, so it is tried first.
_MARKS = {
    "`ops-cv`": ("file(GLOB TF_PLUGINS ", "if(ENABLE_TEST AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/tests/"),
    "`ops-math` or `ops-nn`": ("# ACLNNTYPE is aclnn to have the build derive",),
    "`ops-transformer`": ("if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/op_graph/CMakeLists.txt)",),
}


def started_for(text: str) -> str:
    """The layout as a message names it. Empty if the text does not tell.

    Only the layouts that share the operator's folder are known, since only their starters can be left in its way.
    """
    return next((layout for layout, marks in _MARKS.items() if any(mark in text for mark in marks)), "")
