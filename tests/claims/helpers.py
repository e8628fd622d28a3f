"""Find and judge claims without a store."""

import datetime
from pathlib import Path

from tests.checking import bundled_facts
from verifier.claims.find import find_claims
from verifier.claims.judge import judge_claims
from verifier.facts.model import Snapshot
from verifier.repo.document import Document
from verifier.repo.source import Source
from verifier.repo.tree import Tree
from verifier.settings import Settings

EMPTY = Path(__file__).parent / "no-such-folder"


def claims_in(text, path="a.md", root=EMPTY):
    return find_claims(Document(Source(path, text), Tree(root), bundled_facts()))


def judged(text, snapshot=None, today=None, findings=(), root=EMPTY, **settings):
    """The results and findings for one Markdown file; by default with the bundled facts, on their day."""
    snapshot = snapshot or Snapshot(bundled_facts())
    return judge_claims(
        claims_in(text, root=root),
        list(findings),
        tree=Tree(root),
        settings=Settings(**settings),
        snapshot=snapshot,
        origin=snapshot.facts.docs.origin,
        today=datetime.date.fromisoformat(today) if today else snapshot.facts.docs.date,
    )


def annotated(*claims):
    return "".join(f"<!-- docs-claim: {claim} -->\n" for claim in claims)
