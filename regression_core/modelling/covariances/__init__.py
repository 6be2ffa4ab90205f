"""The kinds of covariance. The classical one comes with each estimate."""
