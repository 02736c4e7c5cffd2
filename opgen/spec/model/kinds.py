"""The kinds of file, and a choice among them."""

from dataclasses import dataclass

KINDS = (
    "proto",
    "graph_infer",
    "def",
    "binary",
    "infershape",
    "symbolic",
    "tiling",
    "kernel",
    "host_cpu",
    "op_api",
    "op_plugin",
    "tf_plugin",
    "onnx_plugin",
    "passes",
    "example",
    "ut",
    "golden",
    "readme",
    "cmake",
)
IMPORTED_KINDS = ("proto", "def", "binary", "tf_plugin", "onnx_plugin")
"""Those whose files `import` reads into a spec."""


@dataclass(frozen=True)
class Selection:
    """The `generate` key. Each entry is a kind, or `binary/<soc>`."""

    only: tuple[str, ...] | None = None
    excepted: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    graph_infer_in: str = ""
    """`op_host` or `op_graph`. Empty leaves it to the layout."""

    def wants(self, kind: str, by_default: bool = True) -> bool:
        """Whether `kind`, or `binary/<soc>`, is written. `binary` is wanted when any SoC's is named."""
        family = kind.partition("/")[0]
        if kind in self.excepted or family in self.excepted:
            return False
        for entry in (self.only or ()) + self.also:
            if entry in (kind, family) or entry.partition("/")[0] == kind:
                return True
        return by_default and self.only is None
