"""The JSON Schemas of specs and settings. Every key has a description, which editors and hints both show."""

from opgen.spec.schema.operator import SPEC_SCHEMA
from opgen.spec.schema.settings import settings_schema

__all__ = ["SPEC_SCHEMA", "settings_schema"]
