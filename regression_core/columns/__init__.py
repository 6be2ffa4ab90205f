"""What the columns of a table are: their kinds, values and summaries."""
