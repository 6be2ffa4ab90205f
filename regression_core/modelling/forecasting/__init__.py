"""The forecasting model: the latest level, a trend that fades, seasons, and any other x.

`decomposition` takes the other x and the seasons out of y, and `smoothing` carries on what is left.
"""
