"""The value of each known field: its type, its closed set, and the version that it needs."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.nodes import Node
from verifier.repo.source import Span
from verifier.rules.components import examples
from verifier.rules.components.part import as_boolean, folded, strings_in
from verifier.rules.components.schema import RUNS_COMMANDS, Field, fields, outcome
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.wording import article
from verifier.text import closest, listed, shortened

_NOT_APPLIED = "Claude Code does not apply it"
_ONLY_IGNORED = ("metadata", "experimental")  # a wrong type elsewhere stops a plugin


@rule(
    "component-field-type",
    "error",
    on=fields,
    bad=examples.plugin(author="Acme"),
    good=examples.plugin(author={"name": "Acme"}),
)
def wrong_type(field: Field, facts: Facts) -> Iterator[Problem]:
    """A field has a value of the wrong type.

    One such value stops a whole plugin from loading. In front matter, the field is not applied.
    """
    part, name, node = field.part, field.name, field.node
    wanted = facts.value(fact := field.key("type"))
    if not wanted or _fits(field, wanted, facts) or part.is_placeholder(node):
        return
    result = _NOT_APPLIED if name in _ONLY_IGNORED or part.is_front_matter else outcome(part)
    shape = " or ".join(map(article, wanted.split(" or ")))
    is_word = node.string and wanted == "boolean" and part.is_front_matter
    found = f"`{shortened(node.value, 40)}`" if is_word else article(node.type_name)
    message = f"`{name}` is {found} and must be {shape}, so {result}"
    advice = f"write {_retyped(field, wanted) or shape}"
    at = node.name_span if node.items or node.members else node
    yield part.problem(at, message, advice, fact, is_sure=name not in _ONLY_IGNORED)


def _fits(field: Field, wanted: str, facts: Facts) -> bool:
    node = field.node
    if not field.part.is_front_matter:
        # Claude Code took a map of commands long before the docs said so.
        return node.type_name in wanted or (field.name, node.type_name) == ("commands", "object")
    if node.value is None:
        return True
    if wanted == "boolean":
        return as_boolean(node, facts) is not None
    return node.type_name in wanted or (wanted == "number" and (node.string or "").isdecimal())


def _retyped(field: Field, wanted: str) -> str:
    if wanted == "boolean":
        return "`true` or `false`"
    if field.node.string and field.name in ("author", "owner"):
        return f'`{{"name": "{shortened(field.node.string, 60)}"}}`'
    return "the URL alone" if field.name == "repository" else ""


@rule(
    "component-field-value",
    "error",
    on=fields,
    bad=examples.agent("permissionMode: readOnly"),
    good=examples.agent("permissionMode: plan"),
)
def unknown_value(field: Field, facts: Facts) -> Iterator[Problem]:
    """A field has a value outside those that the docs list for it.

    Claude Code does not apply such a value in front matter, and refuses it in JSON.
    """
    part, node = field.part, field.node
    values = facts.names(fact := field.key("values"))
    if not values or node.string in values or part.is_placeholder(node) or _is_harmless(field, values):
        return
    written = shortened(part.document.text[node.start : node.end].strip("\"'"), 40)
    meant, fix = closest(written, values), None
    if meant and node.string and folded(meant) == folded(written):
        fix = part.rewrite(node, meant, wakes_command=field.name in RUNS_COMMANDS or not part.is_front_matter)
    result = _NOT_APPLIED if part.is_front_matter else outcome(part)
    message = f"`{written}` is not a value of `{field.name}`, so {result}"
    advice = f"write {listed([meant] if meant else sorted(values), 'or')}"
    # Where the docs name one value, they do not say that there is no other.
    yield part.problem(node, message, advice, fact, is_sure=len(values) > 1, by_absence=True, fix=fix)


def _is_harmless(field: Field, values: frozenset[str]) -> bool:
    """Whether front matter asks for the default, gives `effort` a number, or is the author's own data."""
    node = field.node
    if not field.part.is_front_matter:
        return node.string is None and field.key("type") in field.part.document.facts.facts
    if node.value is None or node.value is False or node.string in ("", "none", "inherit", "inline"):
        return True
    is_own_data = len(values) == 1 and (node.items or node.members or " " in (node.string or ""))
    return bool(is_own_data) or (field.name == "effort" and node.type_name == "number")


def targeted_fields(document: Document) -> list[Field]:
    return document.derived(fields) if document.target else []


@rule(
    "component-too-new",
    "error",
    on=targeted_fields,
    target="2.1.200",
    bad=examples.skill("context: fork\nbackground: false"),
    good=examples.skill("context: fork"),
)
def too_new(field: Field, facts: Facts) -> Iterator[Problem]:
    """A field or value that the `--target` version of Claude Code does not have yet."""
    document = field.part.document
    for at, what, key in _dated(field, facts):
        since = facts.get(key)
        if since and is_after_target(since.value, document):
            message = f"{what} needs Claude Code {since.value}, and the target is {document.target}"
            advice = f"do without it, or raise the target to {since.value}"
            # A changelog may have announced only one use of a name.
            yield field.part.problem(at, message, advice, key, is_sure="changelog" not in since.url)
            return


def _dated(field: Field, facts: Facts) -> Iterator[tuple[Span | Node, str, str]]:
    """What may have a version of its own: the place, what to call it, and the key of that version."""
    name, node, scoped = field.name, field.node, f"since.{field.schema}.{field.name}"
    yield node.name_span, f"`{name}`", scoped if facts.get(scoped) else f"since.{name}"
    if node.string:
        yield node, f"`{name}: {node.string}`", f"{scoped}.{node.string}"
    if (kind := node.get("source")) and kind.string and name == "source":
        yield kind, f"the `{kind.string}` source", f"since.marketplace.source.{kind.string}"
    if (
        field.schema == "skills"
        and facts.value(field.key("type")) == "boolean"
        and type(node.value) is not bool
    ):
        word = node.string or str(node.value)
        if word.lower() in facts.names("skills.boolean_words"):
            yield node, f"`{word}` as a boolean", "since.skills.boolean_words"
    for path in strings_in(node) if (field.schema, name) == ("plugins", "skills") else ():
        if path.value == ".":
            yield path, 'the path `"."`', "since.plugins.dot_path"
