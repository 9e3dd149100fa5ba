"""`heed replay`."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from heed.cli.bag_options import Namespace, Robot, Topics
from heed.cli.options import AsJson, Changes, assignments


def replay(
    bag: Annotated[Path, typer.Argument(help="A bag's folder, or an .mcap, .db3 or .bag file.")],
    robot: Robot = None,
    weights: Annotated[
        Path | None, typer.Option(metavar="F.yaml", help="What if it had these weights?")
    ] = None,
    scenario: Annotated[
        str | None, typer.Option(metavar="F.yaml", help="What if it had this site and its tasks?")
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="T", help="What if it had this task instead? May be repeated."),
    ] = None,
    schemas: Annotated[
        list[Path] | None,
        typer.Option(metavar="F.yaml", help="What if it had this task file? May be repeated."),
    ] = None,
    changes: Changes = None,
    tolerance: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="Of the decisions, that may part."),
    ] = 0.0,
    namespace: Namespace = None,
    topic: Topics = None,
    report: Annotated[
        Path | None, typer.Option(metavar="F.html", help="Write a page that stands alone.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="F.csv", help="Write a row for each cycle.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Run a bag's decisions again, or run Heed over any robot's bag.

    Exits with 1 if the decisions part from the recorded ones.
    """
    from heed.bags.reading.bag import Bag
    from heed.bags.reading.topics import team_in
    from heed.bags.replay import Replay
    from heed.bags.summary import Summary
    from heed.bags.team_replay import TeamSummary
    from heed.cli.replaying import check_apart, run, run_team

    check_apart(report, (".html", ".htm"), bag)
    check_apart(csv, (".csv",), bag)
    settings, topics = assignments("--set", changes), assignments("--topic", topic)
    with redirect_stdout(sys.stderr), Bag(bag) as opened:  # a user's behaviour may print
        for_one = namespace is not None or any(
            (robot, scenario, task, schemas, changes, topic, csv)
        )
        summary: Summary | TeamSummary
        if not for_one and (team := team_in(opened)):
            replays = {
                name: Replay(opened, None, weights, namespace=ns) for name, ns in team.items()
            }
            summary = run_team(replays, report=report)
        else:
            replayed = Replay(
                opened,
                robot,
                weights,
                scenario,
                tasks=task or (),
                schemas=schemas or (),
                settings=settings,
                namespace=namespace,
                topics=topics,
            )
            run(replayed, report=report, csv=csv)
            summary = replayed.summary
    typer.echo(json.dumps(summary.to_json()) if as_json else "\n".join(summary.lines()))
    for warning in summary.warnings:
        typer.echo(f"Note: {warning}", err=True)
    raise typer.Exit(0 if summary.agrees(tolerance) else 1)
