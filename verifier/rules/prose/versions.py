"""Versions: "`terminalSequence` was added in v2.1.100"."""

from collections.abc import Iterator

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.rules.prose import context
from verifier.rules.prose.enumerations import name_in
from verifier.rules.prose.keys import settings_key
from verifier.rules.prose.passages import Passage
from verifier.rules.prose.scan import scan
from verifier.rules.rule import Problem, rule
from verifier.text import pattern, version_key

_VERSION = r"(?:Claude Code |CLI |CC )?(?:version |v)?(?P<version>\d\.\d{1,2}\.\d{1,4})\b"
_NAME = r"(?P<name>`[^`]+`|\b[A-Za-z]+[A-Z_]\w+|(?<!\w)(?:--|/)[a-z][\w-]+)"
_NOUN = (
    r"(?: (?:hook |slash |environment |env |output |front ?matter )?"
    r"(?:setting|field|flag|command|event|hook|variable|var|key|option|tool))?"
)
_ARRIVED = (
    r"(?:(?:was |were |is |has been )?(?:first |only )?(?:added|introduced|shipped|arrived|landed|appeared|"
    r"released|came|new) (?:in|with)"
    r"|(?:is |has been |has )?(?:only )?(?:available |supported |existed |around )?"
    r"(?:since|from|as of|starting (?:in|with))"
    r"|(?:Claude Code )?(?:≥|>=)|requires(?: at least)?|needs(?: at least)?)"
)
_FORMS = (
    pattern(
        rf"(?:[Nn]eeds?|[Rr]equires?) {_VERSION}(?:\+| or \w+)? (?:to use|for) (?:the )?{_NAME}{_NOUN}\.?$"
    ),
    pattern(rf"{_NAME}{_NOUN}(?:,| \(|:| [—–-])? ?(?i:{_ARRIVED}) {_VERSION}"),
    pattern(rf"{_NAME}{_NOUN} \({_VERSION}(?:\+| or later)\)(?! (?:can )?(?:also|now))"),
    pattern(
        rf"{_VERSION} (?:added|adds|introduced|introduces|brought) (?:the |a )?(?:new )?{_NAME}{_NOUN}"
        r"(?=[.,:]|$| (?:for|to|so)\b)"
    ),
)
# It may date any use of the name, so it can only be too early.
_USED_SINCE = pattern(
    rf"(?:Since|As of|Starting (?:in|with)|From) {_VERSION},? [^`,;]{{0,60}}(?P<name>`[^`]+`)"
)
_OF_ITS_KEY = pattern(rf"\(?(?i:{_ARRIVED}) {_VERSION}(?:\+| or later)?\)?\.?$")
_CELL = pattern(rf"{_VERSION}\+?$")
_VERSION_COLUMNS = (
    "since",
    "added",
    "added in",
    "introduced",
    "introduced in",
    "min version",
    "minimum version",
    "requires",
)
_ANY_VERSION = pattern(r"\.\d\.\d")
_PART_OF_IT = pattern(r"(?i)\b(?:of|for|on|in|with|to|from|via|by|and|or)(?: the| a)? $")


class Arrival(Struct, frozen=True):
    passage: Passage
    name: str
    version: str
    is_of_one_use: bool = False


def arrivals(document: Document) -> list[Arrival]:
    scanned = scan(document)
    versions = [found.start() for found in _ANY_VERSION.finditer(document.text)]
    dated = scanned.words & document.facts.derived(_dated_names) if versions else ()
    passages = scanned.wording_at(scanned.near(versions, dated))
    return [arrival for passage in passages for arrival in _arrivals(passage)]


def _dated_names(facts: Facts) -> frozenset[str]:
    return frozenset(key.rpartition(".")[2].lower() for key in facts.facts if key.startswith("since."))


def _arrivals(passage: Passage) -> Iterator[Arrival]:
    text = passage.resolved
    for found in (found for form in _FORMS for found in form.finditer(text)):
        # "Wildcards in `x` need v2.1.9" dates one use of it, as does "`x --y` needs v2.1.9".
        name = found["name"].strip("`")
        if not _PART_OF_IT.search(text, 0, found.start()) and name_in(name) == name.lstrip("$"):
            yield Arrival(passage, name_in(name), found["version"])
    if used := _USED_SINCE.match(passage.text):
        yield Arrival(passage, name_in(used["name"]), used["version"], is_of_one_use=True)
    in_column = _CELL if passage.column.lower() in _VERSION_COLUMNS else _OF_ITS_KEY
    if passage.keys and (alone := in_column.match(passage.text)):
        yield Arrival(passage, name_in(passage.keys[0]), alone["version"])


@rule(
    "prose-wrong-version",
    "error",
    on=arrivals,
    bad={"README.md": "`axScreenReader` was added in Claude Code v2.0.10.\n"},
    good={"README.md": "`axScreenReader` was added in Claude Code v2.1.181.\n"},
)
def wrong_version(arrival: Arrival, facts: Facts) -> Iterator[Problem]:
    """The text dates a name to a release other than the one that the docs give.

    It is an error where the changelog bears the docs out, and a warning where no changelog is at hand:
    a feature sometimes ships before it is documented. A release whose notes name the feature is accepted.
    """
    name = arrival.name
    key = next((key for key in (f"since.{name}", f"since.{settings_key(name, facts)}") if facts.get(key)), "")
    actual = facts.value(key)
    if (
        not actual
        or version_key(actual) == version_key(arrival.version)
        or _announces(facts, arrival.version, name)
    ):
        return
    is_of_its_series = version_key(arrival.version)[:2] == version_key(actual)[:2]
    is_too_early = version_key(arrival.version) < version_key(actual)
    if (arrival.is_of_one_use and not is_too_early) or not context.is_in_earnest(arrival.passage):
        return
    # The repository has versions too, and may have a command or flag of the same name.
    if context.is_own(arrival.passage) or not (context.is_about_it(arrival.passage) or is_of_its_series):
        return
    yield Problem(
        arrival.passage.span(arrival.version),
        f"`{name}` came with Claude Code v{actual}, not v{arrival.version}",
        f"write v{actual}",
        key,
        severity=None if is_too_early and _announces(facts, actual, name) else "warning",
    )


def _announces(facts: Facts, version: str, name: str) -> bool:
    return any(name in entry for entry in facts.changelog.get(version, ()))
