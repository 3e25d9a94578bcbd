"""Shows that a check fails on the past mistake and passes on its fix."""
