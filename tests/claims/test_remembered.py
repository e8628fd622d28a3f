from tests.fake_site import FakeSite

CLAIM = "<!-- docs-claim: since.MCP_LIMIT is 2.1.150 -->\n"


def test_a_version_known_only_from_earlier_docs_holds_but_gets_no_date(repo, verifier):
    path, site = repo({"a.md": CLAIM}) / "a.md", FakeSite()
    site.env["MCP_LIMIT"] = "A cap. Requires Claude Code v2.1.150 or later"
    with site.mocked():
        assert "Would date 1 of 1" in verifier("stamp", "--dry-run")[1]
        site.env["MCP_LIMIT"] = "A cap"
        code, out, _ = verifier("stamp")
    assert code == 3 and "known only from earlier docs" in out and "holds" in out
    assert path.read_text() == CLAIM
