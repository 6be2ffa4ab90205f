import json
import time
from pathlib import Path

from samples import as_file
from streamlit.testing.v1 import AppTest

from pages.parts.state.tab import Session
from regression_core.project.value import Project

PAGES = ["upload", "fit", "validate", "predict", "monitor", "groups", "learn"]


class Visitor:
    """The app, used as a person would: by the labels on its widgets."""

    def __init__(self, session=None):
        self.app = AppTest.from_file(Path(__file__).parents[2] / "app.py", default_timeout=60)
        if session:
            self.app.session_state["session"] = session
        self.open_tabs = {}
        self.run()

    def run(self, widgets=None):
        # AppTest forgets between runs which tabs and panels are open.
        for key, value in self.open_tabs.items():
            self.app.session_state[key] = value
        self.app._run(widgets) if widgets else self.app.run()
        assert not self.app.exception  # the traceback is in the captured log
        # It also stays on its own page after the app has switched to another.
        self.app.switch_page(f"pages/{self.page}_page.py")
        return self

    def reloaded(self, session=None):
        """In a new Streamlit session, as after a reload."""
        again = Visitor(session or self.app.session_state["session"].copy())
        now = self.app.session_state
        keys = {*self.open_tabs, *now["session"].open_tabs}
        again.open_tabs = {key: now[key] for key in keys if key in now}
        return again.go(self.page)

    @property
    def page(self):
        return self.app.session_state["session"].page.lower()

    def go(self, page):
        self.app.switch_page(f"pages/{page}_page.py")
        return self.run()

    def open(self, key, value=True):
        self.open_tabs[key] = value
        return self.run()

    def upload(self, content, name="a.csv"):
        self.app.file_uploader[0].set_value((name, content, "text/csv"))
        return self.run()

    @property
    def sliders(self):
        """By label: the id of each, and what it shows."""
        parts = [part.proto for part in self.app.get("bidi_component")]
        shown = [(p.id, json.loads(p.json)) for p in parts if p.component_name == "live_slider"]
        return {data["label"]: (part, data) for part, data in shown}

    def slid(self, label):
        _, data = self.sliders[label]
        return data["texts"][data["value"] - data["first"]]

    def slide(self, label, text):
        # AppTest knows no components, so this sends what the browser would.
        part, data = self.sliders[label]
        moved = {
            "to": data["first"] + data["texts"].index(text),
            "is_held": False,
            "at": time.time(),
        }
        widgets = self.app._tree.get_widget_states()
        widgets.widgets.add(id=part, json_value=json.dumps({"moved": moved}))
        return self.run(widgets)

    def widget(self, label):
        kinds = ("selectbox", "multiselect", "number_input", "date_input", "button")
        return next(w for kind in kinds for w in self.app.get(kind) if w.label.startswith(label))

    def set(self, label, value):
        self.widget(label).set_value(value)
        return self.run()

    def click(self, label):
        return self.set(label, True)

    @property
    def workspace(self):
        return self.app.session_state["session"].workspace

    @property
    def project(self):
        return self.workspace.project

    @property
    def metrics(self):
        return {metric.label: metric.value for metric in self.app.metric}

    @property
    def text(self):
        kinds = ("markdown", "caption", "info", "success", "warning", "error", "code")
        return " ".join(element.value for kind in kinds for element in self.app.get(kind))


def on_fit(frame):
    return Visitor().upload(as_file(frame)).go("fit")


def session_on(frame, spec=None, name="a.csv", **chosen):
    session = Session()
    session.workspace.move_to(
        Project(session.workspace.receive(name, as_file(frame)), spec, **chosen)
    )
    return session
