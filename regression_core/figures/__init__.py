"""Plotly figures, for pages, reports and notebooks alike. None grows with the rows."""
