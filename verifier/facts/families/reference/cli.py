"""The flags and subcommands of `claude`."""

from msgspec.structs import replace

from verifier.facts.families.reference.listing import entries, listing
from verifier.facts.families.reference.mentions import affirmed
from verifier.facts.families.reference.wording import closed_values, status_facts
from verifier.facts.family import Extracted, per_page
from verifier.facts.tables import Table, name_set, tables
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

_LANDMARKS = (
    "--add-dir",
    "--allowedTools",
    "--continue",
    "--max-turns",
    "--model",
    "--output-format",
    "--print",
    "--resume",
    "--verbose",
)
_FLAG = pattern(r"--?[A-Za-z][\w-]*")
_FLAG_IN_PROSE = pattern(r"`(?:-\w, )?(--[A-Za-z][\w-]*\w)(?![\w*-])")
_INVOCATION = pattern(r"claude(?<![\w./@-]claude) ((?:[^\n`|;&\\]|\\\n){1,400})")
# Quoted text, and all that follows ` -- `, holds no flags of `claude`.
_QUOTED = pattern(r"\"[^\"]*\"|'[^']*'| -- (?s:.*)")
_FLAG_IN_COMMAND = pattern(r"(?<![\w-])--[A-Za-z][\w-]*")
_SUBCOMMAND = pattern(r"claude ([a-z][a-z-]+)(?: |$)")
_OTHER_SPELLING = pattern(r"(?:Alias(?:es)?:|Also accepts) `claude ([a-z-]+)`")


def extract(site: Site) -> Extracted:
    if not (found := listing(site, _LANDMARKS, _FLAG.match, "cli-reference")):
        return
    # A cell gives a flag with its argument: `--model <name>`.
    flags = [replace(entry, name=_FLAG.findall(entry.name)[0]) for entry in entries(found)]
    names = {entry.name for entry in flags}
    yield "cli.flags", name_set(names, found[0])
    for entry in flags:
        yield from status_facts(f"cli.flag.{entry.name}", entry)
        for values, sentence in closed_values(entry.text):
            yield f"cli.flag.{entry.name}.values", entry.fact(values, sentence)
    yield from _subcommands(site, found[0])
    mentioned = {flag for page in site.pages.values() for flag in _mentions(page)}
    yield "cli.mentioned_flags", name_set(names | mentioned, found[0])


def _subcommands(site: Site, flags: Table) -> Extracted:
    for page in site.holding("| `claude update`", "| `claude mcp", prefer=flags.page.slug):
        if found := list(tables([page], lambda name: name.startswith("claude"))):
            listed = entries(found)
            names = [word[1] for entry in listed if (word := _SUBCOMMAND.match(entry.name))]
            names += [name for entry in listed for name in _OTHER_SPELLING.findall(entry.text)]
            yield "cli.subcommands", name_set(names, found[0])
            return


@per_page
def _mentions(page: Page) -> set[str]:
    commands = (_QUOTED.sub("", found) for found in _INVOCATION.findall(page.text) if "--" in found)
    return affirmed(page, _FLAG_IN_PROSE).union(*map(_FLAG_IN_COMMAND.findall, commands))
