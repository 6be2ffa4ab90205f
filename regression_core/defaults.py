"""What holds until the user says otherwise."""

# The significance level, which also sets every interval.
ALPHA = 0.05
# With two classes, the probability past which the modelled one is predicted.
THRESHOLD = 0.5
TEST_SHARE = 0.2
