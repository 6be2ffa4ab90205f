"""The user's work as one value, and the workspace that holds it with its files and results."""
