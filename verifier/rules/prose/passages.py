"""The unit that prose rules read: a sentence, or a line of code, with what stands around it."""

from functools import cached_property

from verifier import markdown
from verifier.markdown import Block, Cell
from verifier.repo.document import Document
from verifier.repo.source import Span
from verifier.text import pattern

LONGEST = 1200  # nothing longer is a sentence, and no pattern need be quick on more

_POINTS_BACK = pattern(
    r"(?:It|Th(?:at|is) (?:setting|key|flag|variable|field|option|event)) |(?:Its|The) default "
)

_JSON = frozenset({"json", "jsonc", "json5"})
_SHELL_OR_YAML = frozenset({"", "text", "txt", "bash", "sh", "shell", "zsh", "console", "yaml", "yml"})
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")
_OPENING_NAME = pattern(r"\W{0,4}?(`[^`]{1,80}`|[\w.$/-]{1,60}(?= ?(?:[:(—–]|- |$)))")
_DEFINES = pattern(r"\**`[^`]{1,80}`\**(?::| [(—–-])")
_NAME_IN_CODE = pattern(r"[ -]*(?:export )?\"?([\w.-]+)\"?[:=]")


def shown(text: str) -> str:
    """Inline Markdown as a reader sees it, backticks kept."""
    plain = markdown.plain(text[:LONGEST])
    return plain if plain.isascii() else plain.translate(_STRAIGHT_QUOTES)


def opening_name(text: str) -> str:
    """The name that a cell, item or heading is about: `timeout` for "`timeout` (number): ..."."""
    found = _OPENING_NAME.match(shown(text[:200]))
    return found[1].strip("`") if found else ""


class Passage:
    """`leads` are the blocks that introduce its own, nearest first. `run` is its paragraph or cell."""

    def __init__(
        self,
        document: Document,
        block: Block,
        leads: list[Block],
        run: Cell,
        own: Cell,
        row: tuple[Cell, ...],
    ) -> None:
        self.document, self.block, self.leads, self.run, self.row = document, block, leads, run, row
        self.start, self.raw = own.start, own.text
        self.is_code = block.kind == "code"
        self.is_json = block.language in _JSON  # which the rules on config read
        self.may_be_shell = block.language in _SHELL_OR_YAML
        # Prose, or a line of a fence whose comment may explain Claude Code.
        self.is_wording = not self.is_code or (self.may_be_shell and "#" in self.raw)

    @cached_property
    def text(self) -> str:
        return self.raw.strip() if self.is_code else shown(self.raw)

    @cached_property
    def bare(self) -> str:
        return self.text.replace("`", "")

    @cached_property
    def before(self) -> str:
        """What precedes it in its paragraph; in code, the comment above it."""
        offset = self.start - self.run.start
        earlier = self.run.text[max(offset - LONGEST // 2, 0) : offset]
        if not self.is_code:
            return shown(earlier)
        lines = earlier.rpartition("\n\n")[2].split("\n")
        return next((line for line in reversed(lines) if line.lstrip().startswith(("#", "//"))), "")

    @cached_property
    def premise(self) -> str:
        """For a clause such as "so we poll", the part of its sentence before it."""
        return markdown.sentences(self.before)[-1].text if self.before.endswith(",") else ""

    @property
    def so_far(self) -> str:
        """Its sentence up to its own end, with no backticks."""
        return f"{self.premise.replace('`', '')} {self.bare}".lstrip()

    @cached_property
    def after(self) -> str:
        """The next sentence of its paragraph; in code, the next line."""
        end = self.start + len(self.raw) - self.run.start
        rest = self.run.text[end : end + LONGEST]
        return rest[1:].partition("\n")[0] if self.is_code else shown(markdown.sentences(rest)[0].text)

    @property
    def vicinity(self) -> str:
        """Its block as it is written; of a very long one, the part around it."""
        offset = self.start - self.block.start
        return self.block.text[max(offset - 2 * LONGEST, 0) : offset + 3 * LONGEST]

    @property
    def lines(self) -> str:
        """The whole lines that it stands on."""
        text, end = self.document.text, self.start + len(self.raw)
        opening = text[max(self.start - LONGEST, 0) : self.start].rpartition("\n")[2]
        return opening + self.raw + text[end : end + LONGEST].partition("\n")[0]

    @cached_property
    def column(self) -> str:
        """The header of its column."""
        return shown(self.block.rows[0][self.row.index(self.run)].text) if self.row else ""

    @cached_property
    def cells(self) -> list[str]:
        """The other cells of its row."""
        return [shown(cell.text) for cell in self.row if cell is not self.run]

    @cached_property
    def introductions(self) -> list[str]:
        return [shown(lead.text[-LONGEST // 3 :]) for lead in self.leads]

    @cached_property
    def headings(self) -> list[str]:
        return [shown(heading.text) for heading in self.block.headings()]

    @property
    def opening(self) -> str:
        """How its document begins: "Hooks" is often the whole title, and plain text has no headings."""
        return " ".join(shown(block.text[:300]) for block in self.document.blocks[:2])

    @cached_property
    def near(self) -> list[str]:
        """Its own words, and then those around it, as far as its heading."""
        header = " | ".join(shown(cell.text) for cell in self.block.rows[0]) if self.row else ""
        around = [self.column, *self.cells[:1], self.before, header, *self.introductions, *self.headings[:1]]
        return [self.text, *filter(None, around)]

    @cached_property
    def surroundings(self) -> list[str]:
        return [*self.near, *self.headings[1:], self.document.path]

    @cached_property
    def keys(self) -> list[str]:
        """The names that it may describe without repeating them: its row's, its item's, its heading's."""
        if self.is_code:
            # A comment on its own line is about the next one.
            start = self.start + (len(self.raw) + 1 if self.text.startswith("#") else 0)
            found = _NAME_IN_CODE.match(self.document.text, start, start + 100)
            return [found[1]] if found else []
        cells = [cell.text for cell in self.row[:2] if cell.start < self.run.start]
        items = [
            block.text
            for block in (self.block, *self.leads)
            if block.kind == "item" or _DEFINES.match(block.text)
        ]
        names = map(opening_name, cells or [*items, *self.headings[:1]])
        return [name for name in (self.antecedent, *names) if name]

    @cached_property
    def antecedent(self) -> str:
        """What its opening "It" or "That setting" means: the one name in the sentence before."""
        if self.is_code or not _POINTS_BACK.match(self.text) or not self.before:
            return ""
        names = markdown.code_spans(markdown.sentences(self.before)[-1].text)
        return names[0] if len(names) == 1 else ""

    @property
    def resolved(self) -> str:
        """Its text, with the name in the place of a word that points back."""
        pointer = _POINTS_BACK.match(self.text) if self.antecedent else None
        return f"`{self.antecedent}` {self.text[pointer.end() :]}" if pointer else self.text

    def span(self, words: str = "") -> Span:
        """Where `words` stand in it; where markup or a line break hides them, their first word."""
        for wanted in (words, words.partition(" ")[0]):
            if wanted and (index := self.raw.find(wanted)) >= 0:
                return Span(self.start + index, self.start + index + len(wanted))
        return Span(self.start, self.start + len(self.raw))
