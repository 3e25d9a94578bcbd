"""Turns the mistakes that a repository keeps making into proven checks."""

__version__ = "0.1.0"
