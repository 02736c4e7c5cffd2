"""The steps that specs and settings share: bytes to a tree of nodes whose structure has been checked."""

from opgen.diagnostics import Position
from opgen.diagnostics.source import decode
from opgen.spec import lints, scalars
from opgen.spec.nodes import ABSENT, YamlNode
from opgen.spec.parse import parse
from opgen.spec.report import Report
from opgen.spec.schema.parts import VERSION, Schema
from opgen.spec.structure import check_structure

MAX_BYTES = 1024 * 1024


def _knows_version(root: YamlNode, report: Report) -> bool:
    """Checked first, as a later format's keys would all be reported as mistakes."""
    version = root["version"]
    number = scalars.to_int(version.text) if version else None
    if number is None or number == VERSION:
        return True
    hint = f"this release of opgen reads version {VERSION}: upgrade it, or correct `version`"
    report.add(lints.UNSUPPORTED_VERSION, version, f"format version {number} is not supported", hint)
    return False


def read_document(data: bytes, path: str, schema: Schema, ignore: frozenset[str]) -> tuple[YamlNode, Report]:
    """The root is false where nothing could be read."""
    report = Report(path, "", ignore)
    if len(data) > MAX_BYTES:
        message = f"the file is larger than {MAX_BYTES:,} bytes"
        report.add(lints.LIMIT_EXCEEDED, Position(path), message, "keep large test data in files of its own")
        return ABSENT, report
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].split(b"\n")
        position = Position(path, len(before), len(before[-1]) + 1)
        report.add(lints.ENCODING, position, "the file is not valid UTF-8", "save it as UTF-8 (it may be GBK)")
        return ABSENT, report
    report = Report(path, text, ignore)
    root = parse(text, report)
    if root is None or not _knows_version(root, report):
        return ABSENT, report
    return check_structure(root, schema, report), report
