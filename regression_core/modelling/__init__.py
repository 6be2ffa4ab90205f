"""From a spec and a table to a Fit, and from a Fit to a Model that predicts."""
