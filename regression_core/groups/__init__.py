"""t-tests and analyses of variance."""
