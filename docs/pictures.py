"""Retakes the pictures in images/. Run it from the root of a checkout, with the test extra."""

import io
import sys
from pathlib import Path

from PIL import Image

sys.path.insert(0, ".")

from benchmarks.driving import APP, chromium, serving, settle
from regression_core.examples import EXAMPLES

IMAGES = Path(__file__).with_name("images")
FILM_SIZE = 1024, 576
ENGEL = next(example for example in EXAMPLES if example.file_name == "engel.csv").frame().round(1)


class Camera:
    def __init__(self, page):
        self.page, self.frames, self.durations = page, [], []

    def take(self, name=None, seconds=0):
        for _ in range(1 + 2 * (seconds > 0.5 or bool(name))):
            settle(self.page)
        picture = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        if name:
            picture.quantize(dither=Image.Dither.NONE).save(IMAGES / f"{name}.png", optimize=True)
        if seconds:
            self.frames.append(picture.resize(FILM_SIZE, Image.Resampling.LANCZOS))
            self.durations.append(1000 * seconds)

    def save_film(self):
        first, *rest = (frame.quantize(128, dither=Image.Dither.NONE) for frame in self.frames)
        film = {"save_all": True, "append_images": rest, "duration": self.durations, "loop": 0}
        first.save(IMAGES / "journey.gif", optimize=True, **film)


def drop(page, frame, name):
    file = {"name": name, "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}
    page.locator("input[type=file]").first.set_input_files(file)


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    page.mouse.move(0, 0)
    settle(page)


def journey(page):
    camera = Camera(page)
    page.get_by_text("Iris species").wait_for()
    camera.take(seconds=2)
    drop(page, ENGEL, "engel.csv")
    camera.take("upload", 2)
    press(page, "Fit a line")
    camera.take("fit", 3)
    press(page, "Test it")
    camera.take("validate", 1.2)
    for share in (24, 28, 32, 36, 40, 45, 50, 44, 37, 30):
        page.get_by_role("slider", name="Test share").fill(str(share))
        camera.take(seconds=0.2 if share != 30 else 1.2)
    press(page, "Predict", "link")
    for income in ("1000", "1500", "2000"):
        page.get_by_label("income", exact=True).fill(income)
        page.keyboard.press("Enter")
        camera.take("predict", 1 if income != "2000" else 2.5)
    camera.save_film()

    press(page, "Monitor", "link")
    drop(page, ENGEL.assign(foodexp=(ENGEL["foodexp"] * 4 / 3).round(1)), "newer.csv")
    camera.take("monitor")


def remedy(page):
    press(page, "Carbon dioxide")
    press(page, "Test it")
    page.locator(".st-key-remedy button").click()
    Camera(page).take("remedy")


with chromium() as browser, serving(APP) as url:
    for scene in (journey, remedy):
        scene_page = browser.new_page(viewport={"width": 1366, "height": 768})
        scene_page.goto(url)
        scene(scene_page)
