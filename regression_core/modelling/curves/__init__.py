"""The named curves: their shapes, the search for their parameters, and their Fit."""
