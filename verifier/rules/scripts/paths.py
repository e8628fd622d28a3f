"""Scripts that are not where a handler looks for them."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.tree import Tree, joined
from verifier.rules.hooks.examples import command, plugin
from verifier.rules.hooks.wording import code
from verifier.rules.rule import Problem, rule
from verifier.rules.scripts.configured import PLUGIN, PROJECT, Command, commands, split_root
from verifier.rules.scripts.examples import inline, script
from verifier.text import pattern

_IS_BUILT = pattern(r"(?:^|/)(?:dist|build|out|target|node_modules|vendor|\.?venv|\.husky/_|\.git)/")
_IS_TEMPLATE = pattern(
    r"(?i)template|example|sample|fixture|testdata|starter|scaffold|skeleton|preset|tests?\b"
)
_LOOKS_FIRST = pattern(r"(?:\[|\btest) +(?:! +)?-[efxrsd] |\bcommand -v ")
_UNEXPANDED = pattern(r"\$CLAUDE_\w+/")
_WINDOWS_PATH = pattern(r"\w\\[\w.]")
_RUNS_FROM_HOME = pattern(r'"command": *"[^\n]{0,40}(?:~|HOME\}?)/\.claude/')
_STAMP = {"scripts/stamp.sh": "date >> stamps.log\n"}


def _started(each: Command) -> Iterator[tuple[str, str, str]]:
    """The root, the rest and the base of each path that is sure to be run."""
    line = each.handler.node.string_at("command") or ""
    if (
        each.base is not None
        and each.script.runs
        and not (_LOOKS_FIRST.search(line) or _WINDOWS_PATH.search(line))
    ):
        for root, rest in dict.fromkeys(split_root(run.path) for run in each.script.runs):
            if root is not None and not joined(each.base, rest).startswith(".."):
                yield root, rest.removeprefix("./"), each.base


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


def _is_left_out(tree: Tree, base: str, path: str) -> bool:
    """Whether a checkout may lack it: build output, an ignored file or a part of a submodule."""
    from pathspec import GitIgnoreSpec

    parts, modules = path.split("/"), tree.source(".gitmodules")
    for depth in range(len(parts)):
        folder = "/".join(parts[:depth])
        if folder and modules and f"= {folder}\n" in modules.text:
            return True
        ignored = tree.source(joined(folder, ".gitignore"))
        try:
            if ignored and GitIgnoreSpec.from_lines(ignored.lines).match_file("/".join(parts[depth:])):
                return True
        except ValueError:
            return True
    is_binary = "." not in parts[-1] and "bin" in parts
    return is_binary or bool(_IS_BUILT.search(path[len(base) :]))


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


@rule(
    "hook-script-missing",
    "warning",
    on=commands,
    bad=inline("Stop", 'bash "${CLAUDE_PROJECT_DIR}/.claude/hooks/hook.sh"'),
    good=script("Stop", "date >> stops.log"),
)
def missing(each: Command, facts: Facts) -> Iterator[Problem]:
    """A hook runs a script that is not in the repository.

    That is a non-blocking error, so the action goes ahead and a guard is off. Examples, templates, paths
    outside the repository, ignored files and build output are left alone.
    """
    document = each.handler.config.document
    tree, in_plugin = document.tree, document.role.scope == "plugin"
    for root, rest, base in _started(each):
        path = joined(base, rest)
        if in_plugin != (root == PLUGIN) or _IS_TEMPLATE.search(base) or tree.exists(path):
            continue
        if _RUNS_FROM_HOME.search(document.text):
            return  # a user's own settings, which serve other projects than this one
        if not _right_path(each, root, rest, base) and not _is_left_out(tree, base, path):
            message = f"there is no {code(path)}, so the hook fails to start and the action goes ahead"
            yield Problem(each.span, message, "add the script, or correct the path", "script-cannot-start")
