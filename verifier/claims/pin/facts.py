"""The facts that a piece of text speaks of. Each statement says what the text says, right or wrong."""

from collections.abc import Iterator

from verifier import markdown
from verifier.claims.compare import shown
from verifier.claims.model import Statement
from verifier.claims.names import MODEL_FAMILY, topics_in
from verifier.claims.references import enumerations
from verifier.facts.model import Facts
from verifier.text import pattern

Scored = tuple[float, Statement]

_TOKEN = pattern(r"[\w$/-][\w./\[\]-]*(?<![.\[])")
_OTHER_COMMAND = pattern(r"(?<!\S)`(?!claude )[a-z]+ [^`]*`")
_IDENTIFIER = pattern(r"^[-/]-?[a-z]|[A-Za-z][_.\[]\w|.[A-Z]")
_MODEL = pattern(rf"{MODEL_FAMILY} \d+(?:\.\d+)?")
_VERSION = pattern(r"(?<![\d.])\d+\.\d+\.\d+")
_NUMBER = pattern(r"(?<![\w.])\d+(?:,\d{3})*(?!\w|\.\d)")
_ESCAPE_CODE = pattern(r"\bOSC `?(\d+)`?((?:(?:,|,? and|,? or) `?\d+\b`?)*)")
_DENIED = pattern(
    r"\b(?:no|not an?)\s+`([^`]+)`"
    r"|`([^`]+)`,? (?:\w+ ){0,3}(?:does(?: not|n't) exist|is(?: not|n't) (?:an? )?(?:real|valid))"
)
_OPEN_ENDED = pattern(r"(?i)\b(?:such as|includ\w+|e\.g\.|for example|etc|among|new|some|common|more)\b")
_SETS_BY_SHAPE = (
    (pattern(r"--[a-z-]+"), "cli.flags"),
    (pattern(r"/[a-z-]+"), "commands.names"),
    (pattern(r"[A-Z]+_[A-Z0-9_]+"), "env.names"),
    (pattern(r"[a-z]+[A-Z.][\w.]+"), "settings.keys"),
)


class _Text:
    def __init__(self, text: str, headings: str) -> None:
        self.text = text
        spans = markdown.code_spans(text)
        tokens = _TOKEN.findall(_OTHER_COMMAND.sub(" ", text))
        codes = [
            f"OSC {code}" for found in _ESCAPE_CODE.findall(text) for code in _NUMBER.findall(" ".join(found))
        ]
        self.denied = [a or b for a, b in _DENIED.findall(text)]
        self.names = [name for name in dict.fromkeys([*spans, *codes, *tokens]) if name not in self.denied]
        # A plain word such as "agent" is a name only where it is set in code or quotes.
        self.marked = {*spans, *codes} | {
            name for name in self.names if _stands_out(name) or f'"{name}"' in text
        }
        self.topics = set(topics_in(f"{text} {headings}"))
        self.lists = [*enumerations(text), *([codes] if len(codes) > 1 else [])]

    def affinity(self, key: str) -> int:
        return len(self.topics.intersection(topics_in(key)))

    def names_aspect(self, key: str) -> bool:
        return self.affinity(key.rpartition(".")[2]) > 0

    def names_owner(self, key: str) -> bool | None:
        """Whether it names the thing that `key` describes; None for a key that is about no one thing."""
        family, *middle, last = key.split(".")
        if family == "since":
            return key.partition(".")[2] in self.marked
        if key.startswith("models.alias."):
            return last in _MODEL.sub("", self.text).lower().replace("`", " ").split()
        if not middle or (key.count(".") == 2 and last in ("allowlist", "common", "fields", "separators")):
            return None
        owner = ".".join(middle) if family in ("env", "settings", "tools", "commands") else middle[-1]
        return owner in self.marked or (owner in self.names and self.affinity(key) > 1)


def _stands_out(name: str) -> bool:
    return bool(_IDENTIFIER.search(name))


def statements_about(text: str, headings: str, facts: Facts) -> list[Scored]:
    """Best first."""
    read = _Text(text, headings)
    found = list(_denials(read, facts))
    for key, fact in facts.facts.items():
        if "mentioned" in key or (owned := read.names_owner(key)) is False:
            continue
        if isinstance(fact.value, list):
            found += _about_set(read, key, [shown(member) for member in fact.value], bool(owned))
        elif owned and (value := _value_given(read, key, fact.value)):
            found.append((4 + read.affinity(key) / 2, Statement(key, "is", (value,))))
    return sorted(found, key=lambda scored: (-scored[0], len(scored[1].subject)))


def _about_set(read: _Text, key: str, members: list[str], is_owned: bool) -> Iterator[Scored]:
    if is_owned and not (key.endswith(".values") or read.names_aspect(key)):
        return
    known = set(members)
    named = [name for name in read.names if name in known]
    if len(named) < 3 or not read.affinity(key):
        named = [name for name in named if name in read.marked and (_stands_out(name) or read.affinity(key))]
    # Whatever is listed beside the members is claimed to be one.
    beside = [name for run in read.lists if len(known.intersection(run)) * 2 > len(run) for name in run]
    if not (claimed := tuple(dict.fromkeys([*beside, *named]))):
        return
    share = len(named) / len(known)
    is_complete = len(named) > 2 and share > 0.5 and not _OPEN_ENDED.search(read.text)
    is_main_set = (
        key.endswith((".names", ".keys", ".events", ".flags", ".fields", ".aliases")) and key.count(".") == 1
    )
    score = (
        min(len(named), 8) + share * (len(named) > 1) + read.affinity(key) / 2 + is_owned + is_main_set / 2
    )
    if is_complete:
        yield score, Statement(key, "is", claimed)
    yield score, Statement(key, "has", claimed)


def _value_given(read: _Text, key: str, value: object) -> str | None:
    """What the text gives for `key`: the value in the docs if it is there, or the only one like it."""
    text, wanted = read.text, shown(value)
    is_named = key.startswith(("since.", "models.alias."))
    if key.endswith(".status"):
        return wanted if wanted != "current" and wanted in text.lower() else None
    shape = next((shape for shape in (_VERSION, _MODEL, _NUMBER) if shape.fullmatch(wanted)), None)
    given = shape.findall(text) if shape else []
    is_meant = is_named or read.names_aspect(key)
    if wanted in given and (is_meant or key.endswith(".default")):
        return wanted
    if not shape:
        return wanted if is_meant and wanted in read.names else None
    return str(given[0]) if is_meant and len(given) == 1 else None


def _denials(read: _Text, facts: Facts) -> Iterator[Scored]:
    for name in read.denied:
        by_shape = [key for shape, key in _SETS_BY_SHAPE if shape.fullmatch(name) and facts.names(key)]
        by_topic = (
            key for key in facts.facts if key.count(".") == 1 and facts.names(key) and read.affinity(key) > 1
        )
        if key := next(iter(by_shape), None) or max(by_topic, key=read.affinity, default=None):
            yield 3.5, Statement(key, "lacks", (name,))
