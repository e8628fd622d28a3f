"""Facts and their changes as lines of text, for `fetch`, `facts`, `diff` and `history`."""

from collections.abc import Sequence
from typing import Any

import click
import msgspec

from verifier.facts.changes import added_and_removed
from verifier.facts.model import Change, Docs


def echo_json(value: object) -> None:
    click.echo(msgspec.json.format(msgspec.json.encode(value)))


def docs_text(docs: Docs) -> str:
    return f"docs of {docs.date} ({docs.source}{f', v{docs.cli_version}' if docs.cli_version else ''})"


def defused(text: str) -> str:
    """A page's text must not reach the terminal as control codes."""
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def value_text(value: Any) -> str:
    if isinstance(value, list) and value:
        return ", ".join(text if (text := value_text(item)).strip(" ,") else f'"{text}"' for item in value)
    return defused(value if isinstance(value, str) else msgspec.json.encode(value).decode())


def change_text(change: Change, most: int | None = None) -> str:
    """What became of the value, without the key. `most` limits the added names; removed ones all show."""
    if change.old is None:
        return click.style(f"new: {value_text(change.new)}", fg="green")
    if change.new is None:
        return click.style(f"gone; was {value_text(change.old)}", fg="red")
    if members := added_and_removed(change):
        added = [click.style(f"+{value_text(name)}", fg="green") for name in members[0]]
        if most and len(added) > most:
            added[most:] = [f"+{len(added) - most} more"]
        return " ".join(added + [click.style(f"-{value_text(name)}", fg="red") for name in members[1]])
    return f"{value_text(change.old)} -> {value_text(change.new)}"


def change_lines(changes: Sequence[Change], most: int | None = None) -> list[str]:
    """Changed values first, then facts that went, then new ones: those are many and break nothing."""
    ordered = sorted(changes, key=lambda change: (change.old is None, change.new is None))
    return [
        f"{click.style(defused(change.key), bold=True)}  {change_text(change, most)}" for change in ordered
    ]
