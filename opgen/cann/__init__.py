"""Facts about CANN, as tables: dtypes, formats, groups, attr types and SoCs."""
