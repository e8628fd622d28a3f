import datetime

import pytest

from tests.corpus import site_of
from tests.facts.reference.reading import read, table, under
from verifier.facts.releases import Release, read_releases

DAY = datetime.date(2030, 3, 4)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ('<Update label="1.0.10" description="March 4, 2030">\n  * Added A\\_B\n</Update>', DAY),
        ("**1.0.10**\n\nMarch 4, 2030\n\n**Added**\n\n* Added A_B", DAY),
        ("**1.0.10**\n\nMarch 4, 2030\n\n> [accordion] 1 fix\n>\n> * Added A_B", DAY),
        ("## v1.0.10 (2030-03-04)\n\n- Added A_B", DAY),
        ("## 1.0.10\n\n- Added A_B", None),
        ("**1.0.10**\n\nSmarch 44, 2030\n\n* Added A_B", None),
    ],
)
@pytest.mark.parametrize("slug", ["changelog", "release-notes"])
def test_every_format_on_whichever_page(text, date, slug):
    site = site_of({slug: f"# What changed\n\n{text}\n", "guide": "## 9.0.0\n"})
    assert read_releases(site) == [Release("1.0.10", date, ["Added A_B"])]


@pytest.mark.parametrize("slugs", [("changelog", "changelog/archive"), ("releases/new", "releases/old")])
def test_a_split_changelog_is_joined_newest_first(slugs):
    texts = {slugs[0]: "## 1.0.10\n## 1.0.11\n", slugs[1]: "## 1.0.9\n", "desktop-changelog": "## 7.1.0\n"}
    assert [release.version for release in read_releases(site_of(texts))] == ["1.0.11", "1.0.10", "1.0.9"]
    assert read(texts)["version.latest"] == "1.0.11"


def since(*entries, description="Does it", name="NEW_NAME"):
    """`entries` are of releases 1.0.1, 1.0.2 and so on."""
    changelog = "".join(f"## 1.0.{number}\n\n* {entry}\n\n" for number, entry in enumerate(entries, 1))
    variables = table(
        "Variable | Purpose",
        "`MCP_TIMEOUT` | A wait",
        "`DISABLE_TELEMETRY` | Quiet",
        f"`{name}` | {description}",
    )
    return read({"changelog": changelog, "env-vars": variables})


@pytest.mark.parametrize(
    ("entry", "introduces"),
    [
        ("Added `NEW_NAME` to turn it off", True),
        ("Hooks: Introduced NEW\\_NAME env var", True),
        ("Added `--new` flag (and `NEW_NAME`) to start bare", True),
        ("Added `OTHER` and `NEW_NAME` env vars", True),
        ("Added a cap on searches, set with `NEW_NAME`", True),
        ("Fixed `NEW_NAME` being ignored", False),
        ("Added a warning when caching is off via `NEW_NAME`", False),
        ("Added `NEW_NAME` support in print mode", False),
        ("Added `OTHER` (`NEW_NAME` is still read)", False),
        ("Added `NEW_NAME_TOO`", False),
        ("SDK: Added `NEW_NAME`", False),
    ],
)
def test_only_an_entry_that_introduces_a_name_dates_it(entry, introduces):
    assert since("Fixed a crash", entry).get("since.NEW_NAME") == ("1.0.2" if introduces else None)


def test_a_name_is_not_dated_after_its_first_mention():
    assert "since.NEW_NAME" not in since("Fixed `NEW_NAME`", "Added `NEW_NAME` to the app")
    assert "since.NEW_NAME" not in since(
        "Fixed `NEW_NAME`", description="Does it. Requires Claude Code v1.0.5 or later"
    )


@pytest.mark.parametrize(
    ("description", "version"),
    [
        ("Does it. Requires Claude Code v1.0.5 or later", "1.0.5"),
        ("Does it. Requires v1.0.5 or later, and a plan. Lists need v1.0.6", "1.0.5"),
        ("Does it; doing it twice requires Claude Code v1.0.5 or later", None),
        ("Does it. Requires Claude Desktop v1.0.5 or later", None),
        ("Does it. Requires Claude Code v1.0.5 or later on Windows", None),
        ("Set to `0` to stop. Set to `1` to force. Requires Claude Code v1.0.5 or later", None),
    ],
)
def test_a_row_dates_its_name_only_by_a_requirement_of_the_whole(description, version):
    assert since(description=description).get("since.NEW_NAME") == version


def test_an_earlier_introduction_wins_with_a_note():
    values = since("Added `NEW_NAME`", description="Does it. Requires Claude Code v1.0.5 or later")
    assert values["since.NEW_NAME"] == "1.0.1"
    assert "1.0.5" in values["notes"][0]


def test_an_ordinary_word_needs_its_family_and_a_shared_name_says_which():
    changelog = "## 1.0.1\n* Added `glow` effects\n* Added Monitor output\n"
    changelog += "## 1.0.2\n* Added `glow` setting\n* Added Monitor tool\n* Added `plan` setting\n"
    keys = table(
        "Key | Description", "`env` | Variables", "`permissions` | Rules", "`glow` | Light", "`plan` | A plan"
    )
    modes = table("Mode | Description", "`plan` | Reads", "`acceptEdits` | Edits")
    tools = table("Tool | Description", "`Bash` | Runs", "`Read` | Reads", "`Monitor` | Watches")
    values = read({"changelog": changelog, "settings": keys, "permissions": modes, "tools-reference": tools})
    assert under("since", values) == {"glow": "1.0.2", "Monitor": "1.0.2", "settings.plan": "1.0.2"}
