"""The variables under `env`: names that Claude Code does not read, and values that it reads otherwise."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.findings import Evidence
from verifier.repo.document import Document
from verifier.repo.tree import Tree
from verifier.rules.rule import Problem, rule
from verifier.rules.settings.entries import Entry, holder, is_placeholder, known_entries, project, rewriting
from verifier.rules.settings.lifecycle import deprecation, removal
from verifier.rules.settings.values import outside_range
from verifier.text import closest, listed, pattern, shortened

_OWN_PREFIXES = ("CLAUDE_CODE_", "ANTHROPIC_")
_OFF = frozenset({"0", "false", "no", "off"})
_NUMBER = pattern(r"[+-]?\d[\d_,]{0,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?$")
_REFERENCE = pattern(r"\$\{[A-Za-z_]\w*[^}]{0,80}\}|\$[A-Z_]{2,}\b|\$\(")
_SYSTEM_REFERENCE = pattern(r"\$\{?(?:HOME|PATH|PWD|USER|CLAUDE_PROJECT_DIR)\b\}?")
# Their values are commands or formats, which something else expands later.
_EXPANDED_LATER = pattern(r"(?:_PREFIX|_COMMAND|_CMD|_WRAPPER|_FORMAT|_TEMPLATE|^PS\d|^BASH_ENV|^ENV)$")
_CONFIG_SUFFIXES = (".json", ".md", ".mdx", ".txt", ".lock")
_MOST_SUGGESTIONS = 200  # a near-miss search for each of thousands of names would take minutes


def variables(document: Document) -> list[Entry]:
    return [entry for entry in document.derived(known_entries) if entry.key == "env.*" and entry.name]


@rule(
    "env-unknown",
    "warning",
    on=variables,
    bad=project(env={"CLAUDE_CODE_MAX_OUTPUT_TOKEN": "32000"}),
    good=project(env={"CLAUDE_CODE_MAX_OUTPUT_TOKENS": "32000"}),
)
def unknown_variable(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A variable under `env` is named as Claude Code's, and is not in the docs.

    It is reported when it starts with `CLAUDE_CODE_` or `ANTHROPIC_`, is one slip away from a real one, or
    is a settings key. A project's own variables pass, and so does any that its code mentions.
    """
    name, known = entry.name, facts.names("env.names")
    if (
        not known
        or name in known
        or name in facts.names("env.mentioned")
        or name.startswith("VERTEX_REGION_")
    ):
        return
    help = _meant(name, facts) if len(holder(entry).members) < _MOST_SUGGESTIONS else None
    if (help or name.startswith(_OWN_PREFIXES)) and not entry.settings.document.tree.shared(
        _is_in_code, name
    ):
        yield Problem(
            entry.node.name_span,
            f"`{shortened(name)}` is not a variable in the docs, so it is unlikely to have any effect",
            help or "remove it, unless something else reads it",
            "env.names",
            by_absence=True,
        )


def _meant(name: str, facts: Facts) -> str | None:
    known = facts.names("env.names")
    if name in facts.names("settings.keys") and not name.islower():
        return "move it out of `env`: it is a settings key"
    bare = name.removeprefix("CLAUDE_").removeprefix("CODE_")
    is_claudes = name.startswith(("CLAUDE_", "ANTHROPIC_"))
    # Without its prefix, a short name such as `MAX_RETRIES` is any program's.
    if is_claudes or name.count("_") > 2:
        for other in (bare, f"CLAUDE_CODE_{bare}", f"CLAUDE_{bare}", f"ANTHROPIC_{bare}"):
            if other in known and "_" in other:
                return f"did you mean `{other}`?"
    if name.upper().endswith("_PROXY"):
        return None
    near = closest(name, known, 0.88 if name.startswith(_OWN_PREFIXES) else 0.93)
    return f"did you mean `{near}`?" if near and "_" in near else None


def _is_in_code(tree: Tree, name: str) -> bool:
    return name in tree.shared(_variables_in_code)


def _variables_in_code(tree: Tree) -> frozenset[str]:
    """The names in the repository's hooks and scripts."""

    def is_script(path: str) -> bool:
        return not path.endswith(_CONFIG_SUFFIXES) and any(
            part in path for part in (".claude/", "hooks/", "scripts/")
        )

    words = pattern(r"[A-Z][A-Z0-9]*+_[A-Z0-9_]++")
    return frozenset(name for source in tree.every_source(is_script) for name in words.findall(source.text))


@rule(
    "env-removed",
    "error",
    on=variables,
    bad=project(env={"CLAUDE_CODE_CONNECT_TIMEOUT_MS": "90000"}),
    good=project(env={"API_TIMEOUT_MS": "90000"}),
)
def removed_variable(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A variable under `env` was removed from Claude Code, or is never read from a settings file.

    Either way it does nothing. With `--target` set to a version that still had it, a removed one passes.
    """
    yield from removal(f"env.{entry.name}", entry, facts)
    cited = f"env.{entry.name}.ignored_in"
    if {"user", "managed"} <= facts.names(cited):
        message = f"Claude Code ignores `{entry.name}` in every settings file"
        help = "remove it; where it is yours to set, export it before starting `claude`"
        yield Problem(entry.node.name_span, message, help, cited)
    if facts.value(cited := f"env.{entry.name}.no_effect") and not entry.settings.document.target:
        message = f"`{entry.name}` is accepted only for older releases, and has no effect"
        yield Problem(entry.node.name_span, message, "remove it", cited, severity="warning")


@rule(
    "env-deprecated",
    "warning",
    on=variables,
    bad=project(env={"ENABLE_PROMPT_CACHING_1H_BEDROCK": "1"}),
    good=project(env={"ENABLE_PROMPT_CACHING_1H": "1"}),
)
def deprecated_variable(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A variable under `env` is deprecated.

    Claude Code still reads it, but a later release may not.
    """
    yield from deprecation(f"env.{entry.name}", entry, facts)


def _value(entry: Entry) -> str:
    """As the process gets it, in lower case; empty where there is nothing to judge."""
    node = entry.node
    is_scalar = node.type_name in ("string", "number", "boolean")
    return str(node.value).strip().lower() if is_scalar and not is_placeholder(node, entry.settings) else ""


@rule(
    "env-opposite-effect",
    "error",
    on=variables,
    bad=project(env={"DISABLE_TELEMETRY": "0"}),
    good=project(env={"DISABLE_TELEMETRY": ""}),
)
def opposite_effect(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A variable is set to `0` or `false`, which turns it on.

    A few variables count as on whenever they are not empty, and one is read as a number. The docs list them.
    """
    value = _value(entry)
    if value in _OFF and facts.value(cited := f"env.{entry.name}.any_value_enables"):
        message = f"any value turns `{entry.name}` on, so `{value}` does the same as `1`"
        yield Problem(
            entry.node, message, 'remove it, or set it to `""`; write `"1"` if you want it on', cited
        )
    elif value in _OFF - {"0"} and facts.value(cited := f"env.{entry.name}.reads") == "number":
        message = f"`{entry.name}` is read as a number, so `{value}` turns it on"
        yield Problem(
            entry.node, message, 'write `"0"`', cited, fix=rewriting(entry.node, "0", wakes_command=False)
        )


@rule(
    "env-wrong-value",
    "warning",
    on=variables,
    bad=project(env={"BASH_DEFAULT_TIMEOUT_MS": "300"}),
    good=project(env={"BASH_DEFAULT_TIMEOUT_MS": "300000"}),
)
def wrong_value(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A variable has a value that Claude Code does not accept, or reads in another unit.

    It covers listed values, ranges, counts, and timeouts in milliseconds that were written as seconds.
    """
    value, prefix = _value(entry), f"env.{entry.name}"
    if not value or "$" in value:
        return
    number = float(value.replace("_", "").replace(",", "")) if _NUMBER.match(value) else None
    reads, values, bounds = (facts.value(f"{prefix}.{part}") for part in ("reads", "values", "range"))
    refused = f"`{entry.name}` does not take `{shortened(value, 40)}`"
    if values and value not in values:
        yield Problem(
            entry.node, refused, f"write {listed(values, 'or')}", f"{prefix}.values", by_absence=True
        )
    elif allowed := outside_range(-1 if number is None else number, bounds):
        yield Problem(entry.node, refused, f"write a plain number {allowed}", f"{prefix}.range")
    elif reads == "count" and not (value.isdecimal() and number):
        yield Problem(
            entry.node,
            f"{refused}, so its default applies",
            "write a whole number above 0",
            f"{prefix}.reads",
        )
    elif reads == "milliseconds" or (entry.name.endswith("_MS") and entry.name in facts.names("env.names")):
        yield from _not_milliseconds(entry, value, number, f"{prefix}.reads" if reads else "env.names")


def _not_milliseconds(entry: Entry, value: str, number: float | None, cited: str) -> Iterator[Problem]:
    if number is None:
        message = (
            f"`{entry.name}` is a number of milliseconds, and `{shortened(value, 40)}` is not read as one"
        )
        yield Problem(entry.node, message, "write the milliseconds, with no unit", cited)
    elif "TIMEOUT" in entry.name and 1 < number < 1000:
        message = f"`{entry.name}` is in milliseconds, so this is less than a second"
        yield Problem(entry.node, message, f'write `"{number * 1000:.0f}"` for {number:g} seconds', cited)


@rule(
    "env-not-expanded",
    "warning",
    on=variables,
    bad=project(env={"PATH": "./node_modules/.bin:${PATH}"}),
    good=project(env={"TOOL_CACHE": "/var/cache/tool"}),
)
def not_expanded(entry: Entry, facts: Facts) -> Iterator[Problem]:
    """A value under `env` refers to another variable, which is not expanded.

    Users report that processes get the text as it stands, so a `PATH` built on `${PATH}` loses every system
    folder. The docs do not say. In a template, only references such as `$HOME` are reported.
    """
    reference = _REFERENCE if entry.settings.is_loaded else _SYSTEM_REFERENCE
    if (found := reference.search(entry.text or "")) and not _EXPANDED_LATER.search(entry.name):
        yield Problem(
            entry.node,
            f"`{found[0]}` is not expanded under `env`: processes get it as written",
            "write the value out, or export it from a `SessionStart` hook through `CLAUDE_ENV_FILE`",
            url=Evidence.of(facts.get("settings.env.type")).url,
        )
