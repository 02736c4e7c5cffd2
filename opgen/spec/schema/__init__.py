"""The JSON Schemas of specs and settings. Every key has a description, which editors and hints both show."""

from opgen.spec.schema.operator import SPEC_SCHEMA
from opgen.spec.schema.settings import SETTINGS_SCHEMA

__all__ = ["SETTINGS_SCHEMA", "SPEC_SCHEMA"]
