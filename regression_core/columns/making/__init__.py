"""Columns made from others: by a formula, or by stacking."""
