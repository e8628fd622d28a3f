"""What the docs say of a name in passing. It follows their wording, so none of it is a fact."""

from collections.abc import Iterator

from verifier import markdown
from verifier.facts.family import per_page
from verifier.facts.model import Remark, Vocabulary
from verifier.facts.wording import stems
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./"
_OTHERS_TO_SPACES = bytes(byte if byte in _NAME_BYTES else ord(" ") for byte in range(256))
_NAME = pattern(r"--[a-z][\w-]+|[A-Za-z][a-z\d]*(?:[A-Z_][A-Za-z\d]*)+")
_TOO_LONG = 64  # characters; such a word is a token or a hash
_COMMAND = pattern(r"/[a-z][a-z\d-]+")
# These look behind only after their literal opening, which is searched for far faster.
_SUBCOMMAND = pattern(r"claude(?<=[`\n]claude) [a-z][a-z-]*(?: [a-z][a-z-]*)?")
_ALIASES = pattern(r"\*\*Alias(?:es)?:?\*\*.*")
_CONFIG_FILE = pattern(r"\.claude(?<![\w.-]\.claude)(?:/[\w.-]+|[\w.-]*)")
_LINKED_PAGE = pattern(r"/en/([a-z][\w/-]*)")

_DENIALS = {
    "There is no `": pattern(r"There is no (`[^`]+`) environment variable"),
    "t read ": pattern(r"Claude Code does(?:n't| not) read [\w ]*\bpaths?\b[\w ]*((?:`[^`]+`(?:,| or| )*)+)"),
}
_DROPPED = pattern(r"As of v([\d.]+), (?:the )?`([^`]+)` (?:\w+ )?no longer ([^.;]+)")
_REMOVED = pattern(r"`(/[a-z-]+)` command was (?:deprecated in v[\d.]+ and )?removed in v(\d[\d.]*\d)")
_VARYING_DEFAULT = pattern(r"(?m)^\| *`([A-Z_\d]+)` *\|([^\n]{0,400}?\bscales\b[^\n]*)")
_FIGURE = pattern(r"\d[\d,]*")


def read_vocabulary(site: Site) -> Vocabulary:
    pages = [page for slug, page in sorted(site.pages.items()) if not slug.startswith("about-claude/")]
    names = {name for page in pages if page.slug != "changelog" for name in names_on(page)}
    changelog = site.pages.get("changelog")
    return Vocabulary(
        names=sorted(names),
        announced=sorted(names_on(changelog) - names) if changelog else [],
        denied=dict(remark for page in pages for remark in _denied(page)),
        dropped=_dropped(pages),
        removed=dict(remark for page in pages for remark in _removed(page)),
        varying=dict(_varying(site)),
    )


@per_page
def names_on(page: Page) -> set[str]:
    tokens = set(page.text.encode().translate(_OTHERS_TO_SPACES).split())
    words = {token.rstrip(".") for token in b" ".join(tokens).decode().split()}
    paths = {word for word in words if "/" in word or word.startswith(".claude")}
    lines, parts = "\n".join(paths), ".".join(words - paths).split(".")
    return set(_subcommands(page.text)).union(
        _CONFIG_FILE.findall(lines),
        (f"en/{slug}" for slug in _LINKED_PAGE.findall(lines)),
        filter(_COMMAND.fullmatch, paths),
        (name for name in filter(_NAME.fullmatch, parts) if len(name) < _TOO_LONG),
    )


def _subcommands(text: str) -> Iterator[str]:
    """`claude mcp` and `claude mcp add`. An alias is not given with its group, so `*` stands for that."""
    for command in _SUBCOMMAND.findall(text):
        yield from (command, " ".join(command.split()[:2]))
    for line in _ALIASES.findall(text):
        yield from (f"claude * {alias}" for alias in markdown.code_spans(line))


def _link(page: Page, words: str) -> str:
    return next((page.link(block) for block in page.blocks if words in block.text), page.url)


def _denied(page: Page) -> Iterator[tuple[str, Remark]]:
    for words, denial in _DENIALS.items():
        for found in denial.finditer(page.text) if words in page.text else ():
            for name in markdown.code_spans(found[1]):
                yield name.lstrip("$"), Remark(_link(page, found[0]))


def _removed(page: Page) -> Iterator[tuple[str, Remark]]:
    for found in _REMOVED.finditer(page.text) if "` command was " in page.text else ():
        yield found[1], Remark(_link(page, found[0]), version=found[2])


def _dropped(pages: list[Page]) -> dict[str, Remark]:
    dropped: dict[str, Remark] = {}
    for page in pages:
        for version, name, action in _DROPPED.findall(page.text):
            earlier = dropped.get(name) or Remark(_link(page, f"no longer {action}"))
            dropped[name] = Remark(earlier.url, sorted(stems(action).union(earlier.words)), version)
    return dropped


def _varying(site: Site) -> Iterator[tuple[str, Remark]]:
    for page in site.holding("`BASH_MAX_TIMEOUT_MS`", " scales "):
        for name, description in _VARYING_DEFAULT.findall(page.text):
            figures = [figure.replace(",", "") for figure in _FIGURE.findall(description)]
            yield name, Remark(_link(page, f"| `{name}`"), figures)
