"""Reads the keys that choose kernels."""

from opgen.spec.model import HostCpu
from opgen.spec.nodes import YamlNode


def read_host_cpu(node: YamlNode) -> HostCpu | None:
    if not node or node.value is False:
        return None
    languages = tuple(dict.fromkeys(item.value for item in node["languages"].each()))
    return HostCpu(node.label.position, node.get("builtin", False), languages or ("cpp",))
