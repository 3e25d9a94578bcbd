"""Argument parsing and exit codes, a module for each command."""
