"""Asks `heed replay` about a bag."""

import json
import subprocess
import sys


def replayed(bag, *options):
    command = [sys.executable, "-m", "heed", "replay", str(bag), "--json", *map(str, options)]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.stdout, ran.stderr
    return json.loads(ran.stdout)
