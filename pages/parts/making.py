"""Columns that the user makes from others."""


def controls() -> None:
    """On Upload."""
