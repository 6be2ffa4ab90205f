import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
# Each may import only itself and what stands before it.
LAYERS = [
    *("version", "defaults", "phrases", "errors", "progress", "arrays", "cache", "files"),
    *("saving", "reading", "columns"),
    *("modelling", "judging", "groups", "learning", "wording", "checks", "figures", "presenting"),
    *("export", "notebook", "project", "examples", "command", "cli"),
]
STATISTICS = {"numpy", "scipy", "statsmodels"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def imported_by(layer):
    paths = [
        *ROOT.glob(f"regression_core/{layer}.py"),
        *ROOT.glob(f"regression_core/{layer}/**/*.py"),
    ]
    assert paths
    return {tuple(name.split(".")[:2]) for path in paths for name in imports(path)}


def test_every_module_has_a_layer():
    found = {path.stem for path in (ROOT / "regression_core").iterdir() if path.stem[0] != "_"}
    assert found - {"py"} == set(LAYERS)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_against_the_flow_of_data(layer):
    names, place = imported_by(layer), LAYERS.index(layer)
    own = {name[1] for name in names if name[0] == "regression_core" and name[1:]}
    libraries = {name[0] for name in names}
    assert own <= set(LAYERS[: place + 1])
    assert "pages" not in libraries
    # The command starts the server, and uses nothing else of Streamlit.
    assert {name for name in names if name[0] == "streamlit"} <= {("streamlit", "web")}
    assert "plotly" not in libraries or place >= LAYERS.index("figures")


def test_pages_do_no_statistics():
    libraries = {
        name.split(".")[0] for path in (ROOT / "pages").rglob("*.py") for name in imports(path)
    }
    assert not libraries & STATISTICS
