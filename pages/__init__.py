"""One short script for each page. Pages only call `regression_core`."""
