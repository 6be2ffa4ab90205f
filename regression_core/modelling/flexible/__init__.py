"""The flexible model: additive with a few pairs, choosing its own smoothness and y's scale.

Each term is fitted as a sum of shapes with normal priors. Their variances, the pairs and the scale
are chosen on a sample, and the coefficients are then settled on all the rows.
"""
