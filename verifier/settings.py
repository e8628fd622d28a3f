"""A repository's settings, from `verifier.toml` or `[tool.verifier]` in `pyproject.toml`."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, Literal

import msgspec
from msgspec import Struct

from verifier.errors import UsageError
from verifier.repo.source import Unreadable
from verifier.repo.tree import Tree
from verifier.text import closest, listed, pattern

Level = Literal["error", "warning", "note", "off"]

_DURATION = pattern(r"(\d{1,5}) ?([dwmy]?)")
_DAYS_IN = {"": 1, "d": 1, "w": 7, "m": 30, "y": 365}
_VERSION = pattern(r"v?(\d{1,9}\.\d{1,9}\.\d{1,9})")


def days(duration: str | int) -> int:
    """30, `30d`, `6w`, `3m` or `1y`, in days."""
    if not (found := _DURATION.fullmatch(str(duration).strip().lower())):
        raise ValueError(f"`{duration}` is not an age; write it as 30d, 6w, 3m or 1y")
    return int(found[1]) * _DAYS_IN[found[2]]


def version(text: str) -> str:
    if not (found := _VERSION.fullmatch(text.strip())):
        raise ValueError(f"`{text}` is not a version of Claude Code, such as 2.1.220")
    return found[1]


@cache
def path_matcher(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    """Patterns are those of .gitignore."""
    if not patterns:
        return lambda path: False
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(patterns).match_file


class _Table(Struct, rename="kebab", kw_only=True):
    pass


class Override(_Table):
    paths: tuple[str, ...]
    rules: dict[str, Level] = {}
    max_age: str | int | None = None
    due_after: str | int | None = None
    owner: str | None = None

    def __post_init__(self) -> None:
        path_matcher(self.paths)
        days(self.max_age or 0), days(self.due_after or 0)


class Suppress(_Table):
    """Silences findings in files that cannot hold a comment."""

    rule: str
    path: str
    containing: str = ""  # only on a source line with this text
    reason: str = ""

    def __post_init__(self) -> None:
        path_matcher((self.path,))


class Limits(Struct, frozen=True):
    due_after_days: int
    max_age_days: int
    owner: str | None


class Settings(_Table):
    exclude: tuple[str, ...] = ()
    max_age: str | int = 90
    due_after: str | int = 30
    due_after_releases: int = 10
    target: str | None = None
    strict: bool = False
    baseline: str = "claims/baseline.jsonl"
    receipts: str = "claims/receipts.jsonl"
    rules: dict[str, Level] = {}
    overrides: list[Override] = []
    suppress: list[Suppress] = []

    def __post_init__(self) -> None:
        path_matcher(self.exclude)
        days(self.max_age), days(self.due_after)
        self.target = self.target and version(self.target)

    def overriding(self, path: str) -> list[Override]:
        """Those that apply to `path`, the one that wins first."""
        return [override for override in reversed(self.overrides) if path_matcher(override.paths)(path)]

    def level(self, rule: str, path: str) -> Level | None:
        tables = [*(override.rules for override in self.overriding(path)), self.rules]
        return next((table[rule] for table in tables if rule in table), None)

    def limits(self, path: str) -> Limits:
        layers: Sequence[Override | Settings] = [*self.overriding(path), self]
        return Limits(
            next(days(layer.due_after) for layer in layers if layer.due_after is not None),
            next(days(layer.max_age) for layer in layers if layer.max_age is not None),
            next((override.owner for override in self.overriding(path) if override.owner), None),
        )


def settings_file(tree: Tree) -> str | None:
    if tree.exists("verifier.toml"):
        return "verifier.toml"
    project = tree.source("pyproject.toml")
    return project.path if project and "tool.verifier" in project.text else None


def load_settings(tree: Tree) -> Settings:
    if not (name := settings_file(tree)):
        return Settings()
    import tomllib

    try:
        table = tomllib.loads(tree.read(name).text)
        if name == "pyproject.toml":
            table = table.get("tool", {}).get("verifier", {})
        _refuse_unknown_keys(table, Settings)
        return msgspec.convert(table, Settings)
    except (Unreadable, ValueError, msgspec.ValidationError, RecursionError) as error:
        raise UsageError(f"{name}: {str(error).replace('`$.', '`')}") from None


def _refuse_unknown_keys(table: Any, shape: type[_Table]) -> None:
    known = shape.__struct_encode_fields__
    for key, value in table.items() if isinstance(table, dict) else ():
        if key not in known:
            hint = f"did you mean `{near}`?" if (near := closest(key, known, 0.6)) else ""
            raise ValueError(f"unknown key `{key}`; {hint or f'the keys are {listed(known)}'}")
        if key in ("overrides", "suppress") and isinstance(value, list):
            for entry in value:
                _refuse_unknown_keys(entry, Override if key == "overrides" else Suppress)
