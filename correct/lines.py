def one_line(text: str) -> str:
    """Somebody else's words, safe for a terminal, a table cell or one item of a list."""
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
