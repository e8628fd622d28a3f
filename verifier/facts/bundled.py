"""The facts that ship in the package, for a machine that has never fetched."""

from pathlib import Path

from verifier.facts.model import Facts, decode

PATH = Path(__file__).with_name("bundled.json")


def bundled() -> Facts:
    return decode(PATH.read_bytes(), PATH.name)
