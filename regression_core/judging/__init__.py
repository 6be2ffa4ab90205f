"""Whether a fit can be trusted: on unseen rows, against its assumptions, and over time."""
