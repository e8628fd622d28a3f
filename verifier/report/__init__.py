"""The report of a check, and one module per output format."""
