"""Finds tests that cannot fail, by reading them and by running them, and deletes them if asked."""
