"""The text of a user's file, numbered as positions number it."""

import json


def decode(data: bytes) -> str:
    """UTF-8, or what a BOM declares, with `\\n` line ends. Raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")
