"""Film a lesson in the console, for the README: `make animation`.

A simulated teacher presses real keys in the real page, of which only some panels are shown. The
simulator runs slowly meanwhile, and each picture lasts for the simulated time until the next, so
the film has the same pace on any machine. Nothing is written unless the lesson works.
"""

import io
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from bench.keyboard_teacher import Frame, KeyboardTeacher
from PIL import Image
from playwright.sync_api import Page, sync_playwright

WIDTH, HEIGHT = 1024, 780
PERIOD = 0.1
"""The least s of film between pictures."""
COLOURS = 255
WATCHING, STEERING = 2.5, 6.0
"""Simulated s for which the teacher watches, and then steers."""

STYLE = """
main { grid-template: minmax(0, 1fr) 192px / minmax(0, 8fr) minmax(0, 5fr); }
.column, #cockpit { display: contents; }
#graph-card { grid-area: 1 / 1; }
#site-card { grid-area: 1 / 2; }
#lesson-card { grid-area: 2 / 1; }
#controls-card { grid-area: 2 / 2; }
#why-card, #tasks-card, #feelings-card, #camera-card, #past, #said, #speed { display: none; }
.lesson .learned { font-size: 17px; }
#controls > p { min-height: 40px; }
body::before {
  content: attr(data-caption);
  margin-bottom: calc(-1 * var(--gap));
  padding: 10px 20px;
  background: var(--ink);
  color: var(--card);
  font-size: 22px;
  font-weight: 600;
}
"""
RESTYLE = """(css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [sheet];
}"""
SETTLING = 1500
"""ms in which the graph glides to rest."""


class Film:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._pictures: list[Image.Image] = []
        self._seconds: list[float] = []

    def caption(self, text: str) -> None:
        self._page.evaluate("(text) => { document.body.dataset.caption = text; }", text)

    def still(self, seconds: float) -> None:
        self._page.wait_for_timeout(SETTLING)
        self._shoot(seconds)

    def follow(self, frames: Iterable[Frame], pace: float = 1.0) -> None:
        """Film for as long as there are frames, to be played at so many times real time."""
        shot_at = None
        for frame in frames:
            now = frame["time"] / pace
            if shot_at is not None:
                if now - shot_at < PERIOD - 1e-6:
                    continue
                self._seconds[-1] = now - shot_at
            self._shoot(PERIOD)
            shot_at = now

    def save(self, path: Path) -> None:
        """One palette and no dithering, so that a picture costs only the pixels that changed."""
        samples = self._pictures[:: len(self._pictures) // 8]
        sheet = Image.new("RGB", (WIDTH, HEIGHT * len(samples)))
        for row, picture in enumerate(samples):
            sheet.paste(picture, (0, row * HEIGHT))
        palette = sheet.quantize(COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (
            picture.quantize(palette=palette, dither=Image.Dither.NONE)
            for picture in self._pictures
        )
        durations = [round(1000 * seconds) for seconds in self._seconds]
        first.save(path, save_all=True, append_images=rest, duration=durations, loop=0)
        print(f"{path}: {sum(self._seconds):.1f} s, {path.stat().st_size / 1e6:.2f} MB")

    def _shoot(self, seconds: float) -> None:
        self._pictures.append(Image.open(io.BytesIO(self._page.screenshot())).convert("RGB"))
        self._seconds.append(seconds)


@contextmanager
def classroom() -> Iterator[str]:
    """Yield the address of a console whose robot has been taught nothing."""
    command = [sys.executable, "-m", "heed", "teach", "lesson", "--port", "0", "--no-browser"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process,
    ):
        try:
            yield process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGINT)


def film_lesson(page: Page, url: str) -> Film:
    teacher, film = KeyboardTeacher(page, url), Film(page)

    def set_speed(factor: float) -> None:
        page.select_option("#speed", f"{factor:g}", force=True)
        teacher.until(lambda frame: frame["speed"] == factor)

    page.evaluate(RESTYLE, STYLE)
    film.caption("1. Two tasks compete for the wheels. Red is nearer, so it wins.")
    teacher.until(lambda frame: not frame["lesson"]["remarks"])  # the learner has loaded
    page.wait_for_timeout(SETTLING)
    teacher.press("Zoom the map in (+)")
    page.mouse.click(0, 0)  # takes the pointer and the focus off the button
    film.still(1.5)
    set_speed(0.25)
    film.follow(takewhile(lambda frame: frame["time"] < WATCHING, teacher.frames()))

    film.caption("2. A simulated teacher steers towards blue, and the weights move.")
    film.follow(teacher.steer_towards("blue", STEERING))
    fitted = teacher.until(lambda frame: frame["lesson"]["can_undo"])["time"]
    teacher.until(lambda frame: frame["time"] > fitted)  # a decision with the new weights
    set_speed(0)
    film.caption("3. Heed says what it has learned.")
    film.still(3.5)

    teacher.run_again()
    page.mouse.move(0, 0)
    film.caption("4. In the next run it takes blue first, by itself. (2× speed)")
    set_speed(0.5)
    film.follow(takewhile(lambda frame: not frame["holding"], teacher.frames()), pace=2)
    set_speed(0)
    if (held := next(teacher.frames())["holding"]) != ["blue"]:
        sys.exit(f"The lesson failed: the robot took {held} first.")
    film.caption("5. It holds blue, and only now goes for red.")
    film.still(2.5)
    return film


def main(path: Path) -> None:
    with sync_playwright() as playwright, classroom() as url:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-lcd-text"]
        )
        film = film_lesson(browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}), url)
    film.save(path)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
