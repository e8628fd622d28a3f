"""`facts`."""

import datetime
from collections.abc import Collection
from fnmatch import fnmatchcase

import click

from verifier.cli.fact_text import defused, docs_text, echo_json, value_text
from verifier.cli.options import format_option
from verifier.facts.model import Facts
from verifier.store.at_hand import at_hand
from verifier.text import closest, counted

_MOST_WITH_EVIDENCE = 5


def matching(pattern: str, keys: Collection[str]) -> list[str]:
    """A key and those below it; or a glob; or, failing both, a part of a key in any case."""
    below = [key for key in keys if f"{key}.".startswith(f"{pattern}.") or fnmatchcase(key, pattern)]
    return below or [key for key in keys if pattern.lower() in key.lower()]


def no_such_fact(pattern: str, keys: Collection[str]) -> str:
    hint = f"did you mean `{near}`?" if (near := closest(pattern, keys)) else "`verifier facts` lists them"
    return f"no fact matches `{pattern}`; {hint}"


@click.command("facts")
@click.argument("pattern", default="*")
@click.option("--as-of", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Use that day's snapshot.")
@format_option
def facts_command(pattern: str, as_of: datetime.datetime | None, format_name: str) -> None:
    """Print what the docs say, with no network.

    PATTERN is a key (hooks.events), its start (hooks), a glob ('env.*.default') or a part of it.
    """
    facts = at_hand(as_of.date() if as_of else None).facts
    keys = matching(pattern, facts.facts)
    if format_name == "json":
        echo_json(
            {
                "docs": facts.docs,
                "facts": {key: facts.facts[key] for key in keys},
                "unreadable": facts.unreadable,
                "kept_from": facts.kept_from,
                "notes": facts.notes,
            }
        )
    else:
        _print(facts, keys)
    if not keys:
        click.echo(f"note: {no_such_fact(pattern, facts.facts)}", err=True)


def _print(facts: Facts, keys: list[str]) -> None:
    lines = [f"{counted(len(keys), 'fact')} in the {docs_text(facts.docs)}"]
    for key in keys:
        fact = facts.facts[key]
        lines.append(f"{click.style(defused(key), bold=True)}  {value_text(fact.value)}")
        if len(keys) <= _MOST_WITH_EVIDENCE:
            evidence = filter(None, [fact.quote and f'"{fact.quote}"', fact.url])
            lines += [click.style(f"  {defused(text)}", dim=True) for text in evidence]
    click.echo("\n".join(lines))
    for family, why in facts.unreadable.items():
        click.echo(defused(f"warning: `{family}` is as of {facts.kept_from[family]}: {why}"), err=True)
    for note in facts.notes if len(keys) == len(facts.facts) else ():
        click.echo(defused(f"note: {note}"), err=True)
