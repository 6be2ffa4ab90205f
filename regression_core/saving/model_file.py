"""The model file."""

from regression_core.saving import model_1, model_2
from regression_core.saving.versions import Format

MODEL_FILE = Format(
    "model",
    [model_1.Model, model_2.Model],
    "Choose the .json file that was saved from a fit, or save the model again.",
)
