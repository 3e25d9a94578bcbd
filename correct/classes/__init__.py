"""From evidence to ranked classes of mistakes."""
