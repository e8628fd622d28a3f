"""The facts that ship in the package, for a machine that has never fetched."""

import datetime
from pathlib import Path

from verifier.facts.model import Facts, decode

PATH = Path(__file__).with_name("bundled.json")


def bundled() -> Facts:
    return decode(PATH.read_bytes(), PATH.name)


def bundled_date() -> datetime.date:
    """Read from the file's opening, since most runs need nothing else of it."""
    with PATH.open("rb") as file:
        return datetime.date.fromisoformat(file.read(100).partition(b'"date":"')[2][:10].decode())
