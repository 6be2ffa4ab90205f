"""Stored formats: a frozen schema for each version, and the upgrade from each to the next.

Nothing here knows the live classes, so no change to those can alter what an old file means.
"""
