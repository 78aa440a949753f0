"""The command line for fixtures that several tests share, which cannot use `tdcs`."""

import json
from contextlib import redirect_stdout
from io import StringIO

from tdcs_gui.cli.main import main


def printed_json(*arguments):
    with redirect_stdout(StringIO()) as out:
        assert main([*map(str, arguments), "--json"]) == 0
    return json.loads(out.getvalue())


def named(printed):
    """From the JSON of `identify`, the person in each photo's first face, or None."""
    return [photo["faces"][0]["person"] if photo["faces"] else None for photo in printed["photos"]]
