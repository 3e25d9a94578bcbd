"""A module for each source of evidence."""
