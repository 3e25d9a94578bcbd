"""Parsing and name resolution: all that is specific to a language."""
