"""The labelled cases, and the examples in the docs themselves."""

import pytest

from tests.checking import findings_in
from tests.corpus import cases, needs_corpus, pages

pytestmark = needs_corpus

KINDS = (
    "agent-frontmatter",
    "skill-frontmatter",
    "marketplace",
    "mcp-config",
    "plugin-manifest",
    "wrong-file",
)
PAGES = ("skills", "sub-agents", "output-styles", "plugins-reference", "plugin-marketplaces", "mcp")


@pytest.mark.parametrize(
    "case", [c for c in cases("config") if c["kind"] in KINDS], ids=lambda case: case["id"]
)
def test_a_labelled_case_has_one_finding_for_each_defect(case):
    found = [finding for finding in findings_in(case["files"]) if finding.severity != "note"]
    assert [finding.path for finding in found] == [defect["path"] for defect in case["defects"]]
    assert all(abs(f.line - defect["line"]) <= 2 for f, defect in zip(found, case["defects"], strict=True))


def test_the_examples_in_the_docs_are_read_and_pass():
    def faults(old="", new=""):
        # Without its marks, a page is no longer taken for a copy of the docs.
        unmarked = {slug: pages()[slug].replace(" theme={null}", "").partition("\n# ")[2] for slug in PAGES}
        files = {f"{slug}.md": text.replace(old, new) for slug, text in unmarked.items()}
        ours = ("component-", "front-matter-", "marketplace-", "mcp-", "plugin-")
        return [f.rule for f in findings_in(files) if f.rule.startswith(ours) and f.severity != "note"]

    assert faults() == []
    assert "marketplace-source-invalid" in faults('"source": "github"', '"source": "gitlab"')
