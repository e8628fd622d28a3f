"""Dates and versions that people already write, with no annotation."""
