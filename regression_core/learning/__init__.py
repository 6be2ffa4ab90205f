"""The computations behind the experiments on the Learn page."""
