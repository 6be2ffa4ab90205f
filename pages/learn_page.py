from pages.parts import experiments, widgets

widgets.heading("What does all this mean?")
widgets.tabs(
    "learn",
    {
        "Least squares and R²": experiments.least_squares,
        "Gradient descent": experiments.gradient_descent,
        "Always plot": experiments.always_plot,
        "Overfitting": experiments.overfitting,
        "Glossary": experiments.glossary,
    },
)
