"""Scripts that are not where a handler looks for them."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.tree import joined
from verifier.rules.hooks.examples import command, plugin
from verifier.rules.hooks.wording import code
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.configured import Command, commands
from verifier.rules.scripts.examples import inline, script
from verifier.rules.scripts.places import PLUGIN, PROJECT, is_missing, started
from verifier.text import pattern

_IS_TEMPLATE = pattern(
    r"(?i)template|example|sample|fixture|testdata|starter|scaffold|skeleton|preset|tests?\b"
)
_UNEXPANDED = pattern(r"\$CLAUDE_\w+/")
_RUNS_FROM_HOME = pattern(r'"command": *"[^\n]{0,40}(?:~|HOME\}?)/\.claude/')
_STAMP = {"scripts/stamp.sh": "date >> stamps.log\n"}


def _started(each: Command) -> Iterator[tuple[str, str, str]]:
    """The root, the rest and the base of each path that is sure to be run."""
    line, base = each.handler.node.string_at("command") or "", each.base
    if base is not None:
        yield from ((root, rest, base) for root, rest in started(line, each.script, base))


def _right_path(each: Command, root: str, rest: str, base: str) -> str | None:
    """Where the script lies, if that is not where the command looks."""
    document = each.handler.config.document
    tree, in_plugin = document.tree, document.role.scope == "plugin"
    if tree.exists(joined(base, rest)):
        return PLUGIN + rest if in_plugin and root != PLUGIN else None
    beside = joined(document.path.rpartition("/")[0], rest)
    if tree.exists(beside) and (in_plugin or root != PLUGIN):
        return (PLUGIN if in_plugin else PROJECT) + beside[len(base) :].lstrip("/")
    return None


@rule(
    "hook-script-wrong-root",
    "warning",
    on=commands,
    bad=plugin("Stop", None, command(command="bash ./scripts/stamp.sh")) | _STAMP,
    good=plugin("Stop", None, command(command='bash "${CLAUDE_PLUGIN_ROOT}/scripts/stamp.sh"')) | _STAMP,
)
def wrong_root(each: Command, facts: Facts) -> Iterator[Problem]:
    """A hook looks for its script from the wrong folder.

    A relative path starts from the session's working directory, not from the file that holds the hook.
    A plugin is installed outside the user's project, so only `${CLAUDE_PLUGIN_ROOT}` finds its scripts.
    """
    starts = {
        "": "the session's working directory",
        PROJECT: "the user's project",
        PLUGIN: "the plugin's root",
    }
    for root, rest, base in _started(each):
        if right := _right_path(each, root, rest, base):
            message = f"{code(rest)} is looked for in {starts[root]}, so the hook fails to start"
            cited = "hook-plugin-root" if right.startswith(PLUGIN) else "script-folder"
            yield Problem(each.span, message, f'write `"{right}"`', cited)
    for run in each.script.runs:
        if run.path.startswith(PLUGIN) and joined("", rest := run.path[len(PLUGIN) :]).startswith("../"):
            message = (
                f"{code(rest)} leaves the plugin's folder, so it is not there once the plugin is installed"
            )
            yield Problem(each.span, message, "move the script into the plugin", "plugins.outside")
        elif _UNEXPANDED.match(run.path) and not each.handler.node.get("args"):
            message = "the shell expands no variable in single quotes, so the hook fails to start"
            yield Problem(each.span, message, "use double quotes", "script-cannot-start")


def _effect(each: Command, facts: Facts) -> str:
    run = each.script.runs[0]
    if (
        len(each.script.runs) > 1
        or not run.decides
        or not facts.value(f"hooks.event.{each.handler.event}.can_block")
    ):
        return ""
    line = each.handler.node.string_at("command") or ""
    if run.language == "python" and line.startswith("python"):
        return ", and Python's exit code 2 blocks the action every time"
    # What `sh` and `uv` exit with depends on the system.
    return "" if line.startswith(("sh ", "uv ")) else " and the action goes ahead"


@rule(
    "hook-script-missing",
    "warning",
    on=commands,
    bad=inline("Stop", 'bash "${CLAUDE_PROJECT_DIR}/.claude/hooks/hook.sh"'),
    good=script("Stop", "date >> stops.log"),
)
def missing(each: Command, facts: Facts) -> Iterator[Problem]:
    """A hook runs a script that is not in the repository.

    That is a non-blocking error, so the action goes ahead and a guard is off. Python exits 2 instead, which
    blocks every action. Examples, templates, paths outside the repository, ignored files and build output
    are left alone.
    """
    document = each.handler.config.document
    tree, in_plugin = document.tree, document.role.scope == "plugin"
    for root, rest, base in _started(each):
        path = joined(base, rest)
        if in_plugin != (root == PLUGIN) or _IS_TEMPLATE.search(base) or tree.exists(path):
            continue
        if _RUNS_FROM_HOME.search(document.text):
            return  # a user's own settings, which serve other projects than this one
        if not _right_path(each, root, rest, base) and is_missing(tree, base, rest):
            message = f"there is no {code(path)}, so the hook fails to start{_effect(each, facts)}"
            yield Problem(each.span, message, "add the script, or correct the path", "script-cannot-start")
