import datetime
import json
import re
from xml.etree import ElementTree

import click
import pyromark
import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.samples import DEAD_MATCHER, SETTINGS
from verifier.engine.formats import FORMATS, render
from verifier.facts.model import Docs
from verifier.findings import Evidence, Finding
from verifier.report import markdown, text
from verifier.report.model import Report

FINDING = Finding(
    rule="matcher-wrong-case",
    severity="error",
    path="a, b.json",
    line=12,
    column=20,
    end_line=12,
    end_column=26,
    message="`bash` never fires",
    help="write `Bash`",
    evidence=Evidence("https://docs.example/hooks#matchers", "100% exact"),
    excerpt='\t"日本": {"matcher": "bash"}',
)
DAY = datetime.date(2026, 8, 22)


def report(*findings, **fields):
    docs = Docs(DAY, "stored", "2.1.240")
    return Report(docs=docs, today=DAY + datetime.timedelta(days=2), findings=[*findings], files=3, **fields)


def test_text():
    assert render(report(FINDING, baselined=2, unverified=["the site is down"])) == (
        "Using the stored docs of 2026-08-22 (2 days old, Claude Code 2.1.240)\n"
        "\n"
        "error[matcher-wrong-case]: `bash` never fires\n"
        "  --> a, b.json:12:20\n"
        "   |\n"
        '12 | "日本": {"matcher": "bash"}\n'
        "   |                     ^^^^^^\n"
        '   = docs: "100% exact"\n'
        "           https://docs.example/hooks#matchers\n"
        "   = help: write `Bash`\n"
        "\n"
        "could not verify: the site is down\n"
        "Checked 3 files and 0 claims: 1 error (2 in the baseline)\n"
    )


def test_a_long_line_is_cut_around_the_value():
    line = "a" * 900 + "VALUE" + "b" * 900
    finding = replace(FINDING, excerpt=line, column=901, end_column=906, message="word " * 40)
    lines = click.unstyle(text.render(report(finding), width=80)).splitlines()
    [at] = [index for index, shown in enumerate(lines) if "VALUE" in shown]
    assert lines[at].index("VALUE") == lines[at + 1].index("^^^^^") and max(map(len, lines)) <= 80


def test_github_puts_the_worst_first():
    lines = render(report(replace(FINDING, severity="note"), FINDING), "github").splitlines()
    assert lines[1] == (
        "::error file=a%2C b.json,line=12,endLine=12,col=20,endColumn=26,title=matcher-wrong-case::"
        '`bash` never fires%0Ahelp: write `Bash`%0Adocs: "100%25 exact" https://docs.example/hooks#matchers'
    )
    assert lines[2].startswith("::notice ")


def test_github_appends_a_step_summary(repo, verifier, monkeypatch):
    root = repo({SETTINGS: DEAD_MATCHER, "summary": "earlier\n"})
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    verifier("check", "--format", "github")
    assert (root / "summary").read_text().startswith("earlier\n## verifier: 1 error\n")


def test_a_summary_keeps_to_its_limit():
    assert 1000 < len(markdown.render(report(*[FINDING] * 100), most_bytes=2000).encode()) <= 2000


def test_junit_counts_failures_and_could_not_verify():
    made = report(FINDING, replace(FINDING, severity="warning"), unverified=["down"])
    [suite] = ElementTree.fromstring(render(made, "junit"))
    assert suite.attrib == {"name": "verifier", "tests": "3", "failures": "1", "errors": "1", "skipped": "1"}


def test_sarif_fingerprints_are_distinct_and_survive_a_move():
    def run_of(*findings):
        return json.loads(render(report(*findings), "sarif"))["runs"][0]

    def fingerprints(run):
        return [result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]]

    run = run_of(FINDING, replace(FINDING, line=20, end_line=20))
    moved = replace(FINDING, line=40, end_line=40, excerpt="  " + FINDING.excerpt, column=22, end_column=28)
    assert len(set(fingerprints(run))) == 2 and fingerprints(run_of(moved)) == fingerprints(run)[:1]
    [rule] = run["tool"]["driver"]["rules"]
    assert rule["id"] == FINDING.rule and rule["help"]["text"] and rule["shortDescription"]["text"]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%2C%20b.json"


PIECES = [
    "\n",
    "\r",
    "::error::",
    "##[error]",
    "\x1b[2J",
    "\x9b",
    "\0",
    "@user",
    "#12",
    "`",
    "``",
    "\\",
    " ",
    "|",
]
PIECES += ["<img src=x>", "[a](https://x.example)", "]]>", "&#64;user", "*", "\ufffe", "a"]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def hostile_report(words):
    fields = dict.fromkeys(["path", "message", "help", "excerpt"], words)
    finding = replace(
        FINDING, **fields, column=1, details=[words], evidence=Evidence("https://d.example", words)
    )
    return report(finding, unverified=[words])


@pytest.mark.parametrize("format", FORMATS)
@given(hostile)
def test_text_cannot_steer_a_terminal_or_a_runner(format, words):
    output = render(hostile_report(words), format)
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]|##\[", output)
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == (2 if format == "github" else 0)


@given(hostile)
def test_text_cannot_break_xml_or_become_markup(words):
    assert len(ElementTree.fromstring(render(hostile_report(words), "junit"))[0]) == 3
    page = BeautifulSoup(pyromark.html(render(hostile_report(words), "markdown")), "html.parser")
    assert [link["href"] for link in page.find_all("a")] == ["https://d.example"] and not page.find(
        ["img", "em"]
    )
    for code in page.find_all("code"):
        code.decompose()
    assert not re.search(r"@\w|#\d|://", page.get_text())


@pytest.mark.parametrize("format", [format for format in FORMATS if format != "text"])
def test_a_credential_is_not_published(format):
    finding = replace(
        FINDING, excerpt='"API_TOKEN": "hunter2hunter2"', message="`hunter2hunter2` is no number"
    )
    output = render(report(finding), format)
    assert "is no number" in output and "hunter2" not in output
