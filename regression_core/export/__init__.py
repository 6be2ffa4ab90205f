"""Ways to take a model and its results elsewhere."""
