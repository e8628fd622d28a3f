"""The hooks reference, on whichever pages it now stands, and the ways in which its extractors read it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise

from verifier import markdown
from verifier.facts.passages import Passage, sentences
from verifier.facts.tables import Table, tables
from verifier.markdown import Block
from verifier.text import pattern
from verifier.upstream.pages import Page, Site

# Long-lived names by which a list of events is recognised. They are never facts themselves.
LANDMARKS = frozenset({"PreToolUse", "PostToolUse", "Notification", "Stop", "SubagentStop"})
CAPITALISED = pattern(r"[A-Z][a-z][A-Za-z0-9]*")
FIELD_NAME = pattern(r"(?!(?:string|number|boolean|array|object)$)-?[a-z][\w.]*")
QUOTED_WORD = pattern(r'`"([\w-]+)"`')
EXAMPLE_EVENT = pattern(r'"hook_event_name": "(\w+)"')
LONGEST_LABEL = 100  # characters; a longer bullet is prose, not an entry in a list of names

# One mark for each part of the reference, so that every part is found when the page is split.
_PARTS = (
    ("`PreToolUse`", "`SubagentStop`", "`Notification`"),
    ("| `statusMessage`",),
    ("| `allowedEnvVars`", "| `url`"),
    ("| `continueOnBlock`",),
    ("| `stopReason`", "| `continue`"),
    ("| `hook_event_name`", "| `transcript_path`"),
    ("`terminalSequence`", "OSC"),
    ("`matcher`", "regular expression"),
    ("`matcher`", "`user_settings`", "`startup`"),
    ("Can block?",),
    ("Events that support",),
    ("`ok: false` has no effect",),
    ("`${CLAUDE_PROJECT_DIR}`", "`${CLAUDE_PLUGIN_DATA}`", "`$CLAUDE_PLUGIN_OPTION_"),
)
# These speak of hooks, but of the past, or of the SDK's callbacks, which have events of their own.
_OTHER_SUBJECTS = pattern(r"changelog|whats-new|sdk|/mods")
_JSON_TOKEN = pattern(r'"((?:[^"\\\n]|\\.)*)"(\s*:)?|[{}]')


class Reference:
    def __init__(self, site: Site) -> None:
        self.candidates = _ranked(site)
        self.pages = _covering(self.candidates)
        self.passages = [Passage(page, block, block.text) for page in self.pages for block in page.blocks]

    @cached_property
    def event_tables(self) -> list[Table]:
        named = tables(self.pages, CAPITALISED.fullmatch)
        return [table for table in named if len(LANDMARKS.intersection(table.names)) >= 3]

    @cached_property
    def field_tables(self) -> list[Table]:
        return list(tables(self.pages, FIELD_NAME.fullmatch))

    @cached_property
    def lists(self) -> list[tuple[Passage, list[Passage]]]:
        """Each bulleted list, after the block that leads into it."""
        runs = [list(run) for _, run in groupby(self.passages, lambda passage: passage.block.kind == "item")]
        return [(before[-1], run) for before, run in pairwise(runs) if run[0].block.kind == "item"]

    @cached_property
    def events(self) -> frozenset[str]:
        """A name counts wherever it is listed among events: the docs often add one in a single place."""
        listed = {name for table in self.event_tables for name in table.names}
        bullets = ([_bare(item.text) for item in items] for _, items in self.lists)
        siblings = defaultdict(list)
        for passage in self.passages:
            if passage.block.kind == "heading":
                siblings[passage.page, passage.block.heading].append(_bare(passage.text))
        for names in [*bullets, *siblings.values()]:
            capitalised = set(filter(CAPITALISED.fullmatch, names))
            if len(capitalised & (listed | LANDMARKS)) * 2 > max(len(capitalised), 2):
                listed |= capitalised
        # A row or heading such as "Other" names no event.
        text = "".join(page.text for page in self.pages)
        return frozenset(
            name
            for name in listed
            if not name.istitle() or f"`{name}`" in text or f'"{name}"' in text or name in LANDMARKS
        )

    @cached_property
    def sections(self) -> dict[str, list[Passage]]:
        """What stands under each event's headings."""
        found: dict[str, list[Passage]] = {event: [] for event in sorted(self.events)}
        for _, run in groupby(self.passages, lambda passage: passage.block.heading):
            passages = list(run)
            for event in self.events_over(passages[0].block):
                found[event] += [passage for passage in passages if passage.block.kind != "heading"]
        return found

    def events_over(self, block: Block) -> list[str]:
        """The events of the nearest heading that opens with one."""
        for heading in block.headings():
            if (first := CAPITALISED.search(heading.text)) and first[0] in self.events and first.start() < 2:
                return self.events_in(heading.text)
        return []

    def events_in(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(CAPITALISED.findall(text)) if word in self.events]

    def before(self, table: Table) -> str:
        """The words that lead into a table."""
        blocks = table.page.blocks
        previous = blocks[blocks.index(table.block) - 1]
        return markdown.plain(previous.text) if previous.kind == "paragraph" else ""

    def sentences(self, *needles: str) -> Iterator[Passage]:
        return sentences(self.passages, *needles)

    def examples(self, needle: str) -> Iterator[Passage]:
        return (each for each in self.passages if each.block.kind == "code" and needle in each.text)


def key_paths(example: str) -> list[tuple[str, ...]]:
    """Each key of a JSON example with the keys around it. Examples have comments and `...`."""
    paths, around, last = [], [""], ""
    for token in _JSON_TOKEN.finditer(example):
        if token[2]:
            last = token[1]
            paths.append((*around[2:], last))
        elif token[0] == "{":
            around.append(last)
        elif token[0] == "}" and len(around) > 1:
            last = around.pop()
    return paths


def _bare(text: str) -> str:
    return markdown.plain(text).strip("`") if len(text) < LONGEST_LABEL else ""


def _ranked(site: Site) -> list[Page]:
    """The pages about hooks, the likeliest reference first."""
    about_hooks = (
        page
        for slug, page in site.pages.items()
        if not _OTHER_SUBJECTS.search(slug)
        and ("hook" in slug or "hook_event_name" in page.text or page.text.count("hook") > 4)
    )
    return sorted(about_hooks, key=lambda page: ("guide" in page.slug, -_density(page), page.slug))


def _density(page: Page) -> float:
    return page.text.count("hook") ** 2 / (len(page.text) + 1) + page.text.count("hook_event_name")


def _covering(ranked: list[Page]) -> list[Page]:
    """The best page for each part of the reference, and for each event's section."""
    shown = sorted({event for page in ranked for event in EXAMPLE_EVENT.findall(page.text)})
    chosen = [page for page in ranked if page.slug.partition("/")[0] == "hooks" and "guide" not in page.slug]
    for marks in (*((f'"hook_event_name": "{event}"', f"# {event}") for event in shown), *_PARTS):
        holders = (page for page in (*chosen, *ranked) if all(mark in page.text for mark in marks))
        if (best := next(holders, None)) and best not in chosen:
            chosen.append(best)
    return sorted(chosen, key=ranked.index)
