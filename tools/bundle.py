"""Regenerate the bundled facts from a git mirror of the docs."""

import argparse
import datetime
import tempfile
from pathlib import Path

from msgspec.structs import replace

from verifier.facts import bundled
from verifier.facts.model import Facts, encode, raw
from verifier.store.at_hand import open_timeline
from verifier.store.backfill import backfill
from verifier.upstream.mirror import Mirror


def read(mirror: Mirror, date: datetime.date, with_history: bool) -> Facts:
    days = [(day, commits) for day, commits in mirror.days().items() if day <= date]
    with tempfile.TemporaryDirectory() as folder:
        timeline = open_timeline(f"{folder}/store.db")
        backfill(timeline, mirror, dict(days if with_history else days[-1:]))
        facts = timeline.snapshot(timeline.entries()[-1]).facts
    if facts.docs.date != date or facts.unreadable:
        raise SystemExit(f"the mirror has no whole copy of {date}: {facts.unreadable or facts.docs}")
    former = sorted(pages_ever(mirror) - facts.pages.keys())
    return replace(facts, raw_vocabulary=raw(replace(facts.vocabulary, former_pages=former)))


def pages_ever(mirror: Mirror) -> set[str]:
    """The slugs of every copy in the mirror's history, less the runs that stored another site."""
    copies = (mirror.files(commit.id) for commits in mirror.days().values() for commit in commits)
    return {slug for slugs in copies if "hooks" in slugs for slug in slugs}


def without_sentences(facts: Facts) -> Facts:
    """Names, values and links may be shipped; the docs' own words may not."""
    return replace(
        facts,
        docs=replace(facts.docs, source="bundled"),
        facts={key: replace(fact, quote="") for key, fact in facts.facts.items()},
        citations={key: replace(fact, quote="") for key, fact in facts.citations.items()},
        notes=[],
        history_from=None,
        raw_changelog=raw({}),
        raw_changes=raw([]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mirror", type=Path)
    parser.add_argument("date", type=datetime.date.fromisoformat)
    parser.add_argument(
        "--history",
        action="store_true",
        help="read every earlier copy too, for version requirements that have left the docs (slow)",
    )
    arguments = parser.parse_args()
    data = encode(without_sentences(read(Mirror(arguments.mirror), arguments.date, arguments.history)))
    # One fact a line keeps its diffs readable.
    bundled.PATH.write_bytes(data.replace(b'"},"', b'"},\n"').replace(b']},"', b']},\n"') + b"\n")


if __name__ == "__main__":
    main()
