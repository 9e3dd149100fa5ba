"""`heed tune`."""

import sys
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heed.cli.options import AsJson, Changes, Scenario, Scheduler, assignments
from heed.errors import InputError
from heed.files.outputs import make_folder

if TYPE_CHECKING:
    from heed.teaching.course import Course

MOST_MINUTES = 24 * 60


def tune(
    scenario: Scenario,
    weights: Annotated[
        Path | None,
        typer.Option(metavar="F.yaml", help="Start from these, and keep their lessons."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="F.yaml", help="Where to write. [default: SCENARIO.tuned.yaml]"),
    ] = None,
    minutes: Annotated[float, typer.Option(metavar="M", help="About how long to take.")] = 10,
    changes: Changes = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Improve a scenario's weights by trial in the simulator."""
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"--minutes must be above 0 and at most {MOST_MINUTES}, got {minutes:g}")

    from heed.cli.progress import progress
    from heed.evaluation.workers import hire
    from heed.settings import Settings
    from heed.site import Site
    from heed.teaching.course import Course
    from heed.tuning.lessons import Lessons
    from heed.tuning.mission import Mission
    from heed.tuning.tuner import Tuner
    from heed.tuning.verdict import FEWEST

    began, seconds = time.monotonic(), 60 * minutes
    site, settings = Site.load(scenario), Settings().changed(assignments("--set", changes))
    course = Course.load(weights) if weights else Course()
    out = out or Path(f"{site.document.path.stem}.tuned.yaml")
    Course.load(out, missing_ok=True)  # refuses now whatever is there and is no weights file
    make_folder(out.parent)

    with redirect_stdout(sys.stderr), progress("Tuning", seconds, "s") as reached:

        def spent() -> float:
            reached(min(elapsed := time.monotonic() - began, seconds))
            return elapsed / seconds

        lessons = Lessons(course, site.robot, settings.teaching)
        mission = Mission.survey(scenario, settings, course)
        verdict = Tuner(mission, lessons, partial(hire, scheduler), spent).tune()

    if not as_json:
        typer.echo("\n".join(verdict.lines()))
    if not verdict.objection:
        _write(course.with_weights(verdict.candidate), out)
    elif not out.exists():
        _write(course.with_weights(course.weights), out)
    else:
        typer.echo(f"Left {out} as it was", err=True)
    if verdict.factors and len(verdict.after) < FEWEST:
        _write(course.with_weights(verdict.candidate), out.with_suffix(".unchecked.yaml"))
    if as_json:
        typer.echo(verdict.as_json(out))


def _write(course: "Course", path: Path) -> None:
    from heed.teaching.course_files import CourseFiles

    kept = CourseFiles(path).reset() if path.exists() else None
    course.save(path)
    typer.echo(f"Wrote {path}" + (f". What was there is now {kept}" if kept else ""), err=True)
