"""The newest facts that can be had with no network."""

import datetime

from verifier.facts.bundled import bundled
from verifier.facts.model import Snapshot


def at_hand(as_of: datetime.date | None = None) -> Snapshot:
    return Snapshot(bundled())
