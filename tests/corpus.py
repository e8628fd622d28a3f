"""The real docs and repositories, for the tests that run where `../shared` exists."""

import importlib.util
import json
import os
from functools import cache
from pathlib import Path

import pytest

from verifier.environment import DEFAULT_DOCS_URL
from verifier.upstream.pages import Page, Site

SHARED = Path(os.environ.get("VERIFIER_TEST_CORPUS") or Path(__file__).parents[2] / "shared")
needs_corpus = pytest.mark.skipif(
    not (SHARED / "docs_site.py").exists(), reason="the corpus of real docs is not beside the checkout"
)


@cache
def docs_site():
    """The corpus's own server: `load`, `november` and `serve`."""
    spec = importlib.util.spec_from_file_location("docs_site", SHARED / "docs_site.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def pages(date="2026-08-22", november=False):
    return docs_site().november(pages(date)) if november else docs_site().load(date)


def site_of(texts):
    return Site(Page(slug, f"{DEFAULT_DOCS_URL}/en/{slug}", text) for slug, text in texts.items())


def cases(name):
    """The rows of one case file; none where there is no corpus."""
    path = SHARED / "cases" / f"{name}.jsonl"
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []
