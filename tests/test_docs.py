import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from regression_core.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    found = re.findall(
        rf"(?ms)^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text("utf-8")
    )
    assert found
    return found


def test_the_python_and_command_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("python.md", "python")), {})
    for line in "".join(blocks("command.md", "sh")).splitlines():
        assert CliRunner().invoke(main, shlex.split(line)[1:]).exit_code == 0, line
    assert {"model.json", "report.html", "scored.xlsx"} <= {
        path.name for path in tmp_path.iterdir()
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
