"""`heed doctor`."""

import json
from typing import Annotated

import typer

from heed.cli.options import AsJson
from heed.cli.remote import Namespace, connected
from heed.messages.discovery import DISCOVERY

Patience = Annotated[
    float,
    typer.Option(min=3, max=600, help="Seconds to keep looking while something seems wrong."),
]
GLANCE = 0.5
"""s between two looks."""


def doctor(as_json: AsJson = False, namespace: Namespace = "", timeout: Patience = 6.0) -> None:
    """Look at a running robot, and say what is wrong and what to do."""
    with connected(namespace, timeout) as client:
        from heed.ros.diagnosis import diagnose
        from heed.ros.observer import Observer

        observer = Observer(client.node, client.node.get_namespace())
        while True:
            symptoms = observer.look()
            findings = diagnose(symptoms)
            well = all(finding.level == "ok" for finding in findings)
            settled = well and not observer.awaits(symptoms.graph)
            if symptoms.watched >= (DISCOVERY if settled else timeout):
                break
            client.wait(lambda: False, GLANCE)
    if as_json:
        typer.echo(json.dumps({"ok": well, "findings": [each._asdict() for each in findings]}))
    else:
        for subject, level, message, remedy in sorted(findings, key=lambda f: f.level != "ok"):
            typer.echo(f"{level:<9}{subject}: {message}" + (f"\n{'':<9}{remedy}" if remedy else ""))
    raise typer.Exit(0 if well else 1)
