"""How often a `says` claim raises an alarm as the docs move.

    python benchmarks/quote_alarms.py MIRROR FROM TO

MIRROR is a git mirror of the docs. Quotes are drawn at random from the copy of FROM, before anything is known
of their fate, and judged against the copy of TO. Each alarm is printed, so that a reader can tell whether
its meaning changed.
"""

import argparse
import datetime
import io
import random
import subprocess
import tarfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from verifier.claims.model import Statement
from verifier.claims.quotes import Library, find_quote
from verifier.facts.bundled import bundled

PAGES = ("hooks", "settings", "env-vars", "skills", "sub-agents", "permissions", "cli-reference", "mcp")
SAMPLE, WORDS, SEED = 200, 8, 1


def library(mirror: str, day: datetime.date) -> Library:
    def git(*arguments: str) -> bytes:
        return subprocess.run(["git", "-C", mirror, *arguments], check=True, capture_output=True).stdout

    commit = git("rev-list", "-1", f"--before={day}T23:59:59Z", "HEAD").decode().strip()
    with tarfile.open(fileobj=io.BytesIO(git("archive", commit, "docs"))) as archive:
        files = {
            member.name: archive.extractfile(member) for member in archive if member.name.endswith(".md")
        }
        texts = {
            Path(name).stem.replace("__", "/"): file.read().decode() for name, file in files.items() if file
        }
    return Library(texts, bundled())


def quotes(old: Library) -> Iterator[Statement]:
    chance = random.Random(SEED)
    sentences = [
        (old.wording(slug).page.link(sentence.block).rpartition("/en/")[2], sentence.text.split())
        for slug in PAGES
        for sentence in old.wording(slug).sentences
        if sentence.block.kind in ("paragraph", "item", "table") and len(sentence.text.split()) >= WORDS
    ]
    for subject, words in chance.sample(sentences, SAMPLE):
        start = chance.randrange(len(words) - WORDS + 1)
        yield Statement(subject, "says", (" ".join(words[start : start + WORDS]),))


def main(mirror: str, first: datetime.date, last: datetime.date) -> None:
    old, new = library(mirror, first), library(mirror, last)
    verdicts: Counter[str] = Counter()
    for statement in quotes(old):
        outcome = find_quote(statement, new)
        verdicts[outcome.verdict] += 1
        if outcome.fails:
            print(f"{outcome.verdict}: {statement.written}")
            print(f"  was: {find_quote(statement, old).evidence.quote}\n  now: {outcome.evidence.quote}")
    print(dict(verdicts))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mirror", metavar="MIRROR")
    parser.add_argument("first", metavar="FROM", type=datetime.date.fromisoformat)
    parser.add_argument("last", metavar="TO", type=datetime.date.fromisoformat)
    main(**vars(parser.parse_args()))
