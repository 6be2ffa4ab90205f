from functools import partial

from pages.parts import experiments, following, widgets

widgets.heading("What does all this mean?")
widgets.tabs(
    "learn",
    {
        "Least squares and R²": partial(following.live, experiments.least_squares),
        "Gradient descent": partial(following.live, experiments.gradient_descent),
        "Always plot": experiments.always_plot,
        "Overfitting": partial(following.live, experiments.overfitting),
        "Glossary": experiments.glossary,
    },
)
