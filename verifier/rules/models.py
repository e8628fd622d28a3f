"""The judgement of one model name, wherever it is written."""

from typing import Literal

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.findings import Severity
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.rule import Problem
from verifier.text import closest, listed, pattern, shortened, version_key

FaultKind = Literal["retired", "deprecated", "unknown", "generation behind", "release behind"]

_SEVERITIES: dict[FaultKind, Severity] = {
    "retired": "error",
    "deprecated": "warning",
    "unknown": "warning",
    "generation behind": "warning",
    "release behind": "note",  # pinning a recent model is often deliberate
}
_LONGEST_NAME = 100
_WINDOW_SUFFIX = pattern(r"\[\w+\]$")
# Bedrock, Vertex and gateways have their own ids, and their own retirement dates.
_PROVIDER_FORM = pattern(r"[/:@]|anthropic\.|-v\d+$")
_SNAPSHOT_SUFFIX = pattern(r"-(?:\d{8}|latest)$")
_VERSION_FIRST = pattern(r"claude-\d")
_WORD = pattern(r"[a-z]+")


class ModelFault(Struct, frozen=True):
    kind: FaultKind
    message: str
    help: str
    fact: str

    def at(self, place: Span | Node, severity: Severity | None = None) -> Problem:
        return Problem(
            place,
            self.message,
            self.help,
            self.fact,
            severity=severity or _SEVERITIES[self.kind],
            by_absence=self.kind == "unknown",
        )


class _Release(Struct, frozen=True):
    """What `claude-3-5-sonnet-20241022` and `Sonnet 3.5` have in common."""

    family: str
    version: tuple[int, ...]


def bare_name(written: str) -> str:
    """In lower case, with no suffix such as `[1m]`."""
    return _WINDOW_SUFFIX.sub("", written.strip().lower()[:_LONGEST_NAME])


def judge_model(written: str, facts: Facts) -> ModelFault | None:
    """None for an alias, a current id, a provider's own id, and a name that is nothing like Claude's."""
    name = bare_name(written)
    if name in facts.names("models.aliases") or _PROVIDER_FORM.search(name):
        return None
    if spelled := _ids_spelled(name, facts):
        return _lifecycle(written, spelled, facts)
    return _unknown(written, name, facts)


def is_model_name(written: str, facts: Facts) -> bool:
    """Whether it is an alias, or has the form of Anthropic's or a provider's ids."""
    name = bare_name(written)
    return name in facts.names("models.aliases") or "claude" in name or bool(_PROVIDER_FORM.search(name))


def _ids_spelled(name: str, facts: Facts) -> list[str]:
    """The ids that `name` stands for: itself, or the dated ones that it is the short form of."""
    ids = facts.names("models.ids")
    if name in ids:
        return [name]
    # Only the ids that put the version first ever had a `-latest` form.
    short = name.removesuffix("-latest") if _VERSION_FIRST.match(name) else name.removesuffix("-0")
    return sorted(known for known in ids if _SNAPSHOT_SUFFIX.sub("", known) == short)


def _release(name: str) -> _Release | None:
    undated = _SNAPSHOT_SUFFIX.sub("", name.lower())
    words = [word for word in _WORD.findall(undated) if word != "claude"]
    version = version_key(undated.removesuffix("-0").removesuffix(".0"))
    return _Release(words[0], version) if len(words) == 1 else None


def _lifecycle(written: str, ids: list[str], facts: Facts) -> ModelFault | None:
    newest = ids[-1]
    key = f"models.id.{newest}"
    release = _release(newest)
    alias = release.family if release and release.family in facts.names("models.aliases") else None
    instead = [name for name in (alias, facts.value(f"{key}.replacement")) if name]
    help = f"write {listed(instead, 'or')}" if instead else "name a current model"
    day = facts.value(f"{key}.retires")
    on_day = f" on {day}" if day else ""
    status = facts.value(f"{key}.status")
    if status == "removed":
        message = f"`{written}` was retired{on_day}, and the Claude API no longer serves it"
        return ModelFault("retired", message, help, f"{key}.status")
    if status == "deprecated":
        message = f"`{written}` is deprecated, and stops working when it is retired{on_day}"
        return ModelFault("deprecated", message, help, f"{key}.status")
    current = facts.value(f"models.alias.{alias}")
    latest = _release(current) if isinstance(current, str) else None
    if release and release.version and latest and release.version < latest.version:
        is_generation = release.version[0] < latest.version[0]
        gap = "a generation behind" if is_generation else "behind"
        message = f"`{written}` is {gap} the `{alias}` alias, which is now {current}"
        help = f"write `{alias}` to follow new releases, unless this version is pinned on purpose"
        return ModelFault(
            "generation behind" if is_generation else "release behind", message, help, f"models.alias.{alias}"
        )
    return None


def _unknown(written: str, name: str, facts: Facts) -> ModelFault | None:
    ids, aliases = facts.names("models.ids"), facts.names("models.aliases")
    releases = {known: _release(known) for known in sorted(ids)}
    families = {release.family for release in releases.values() if release}
    family = next((word for word in _WORD.findall(name) if word in families), None)
    # `team-haiku-eu` is someone's own deployment.
    if not ids or not aliases or (family and not name.startswith("claude") and not _release(name)):
        return None
    # The page of aliases can be ahead of the pages of ids.
    if name == f"claude {facts.value(f'models.alias.{family}')}".lower().replace(" ", "-").replace(".", "-"):
        return None
    in_service = [known for known in releases if facts.value(f"models.id.{known}.status") == "current"]
    meant = next((known for known in in_service if releases[known] == _release(name)), None)
    meant = meant or (family if family in aliases else closest(name, [*aliases, *in_service], 0.85))
    if not meant:
        return None
    message = f"`{shortened(written)}` is no model alias or id in the docs, so requests for it will fail"
    return ModelFault("unknown", message, f"did you mean `{meant}`?", "models.ids")
