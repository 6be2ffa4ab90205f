"""A fit as a paper reports it: a rounded table, and one paragraph."""
