"""Where in the repository the scripts of a command line lie, for hooks and for settings alike."""

from collections.abc import Iterator

from verifier.repo.tree import Tree, joined
from verifier.rules.scripts.model import Script, is_known
from verifier.text import pattern

PROJECT, PLUGIN = "${CLAUDE_PROJECT_DIR}/", "${CLAUDE_PLUGIN_ROOT}/"

_IS_BUILT = pattern(r"(?:^|/)(?:dist|build|out|target|node_modules|vendor|\.?venv|\.husky/_|\.git)/")
_LOOKS_FIRST = pattern(r"(?:\[|\btest) +(?:! +)?-[efxrsd] |\bcommand -v ")
_WINDOWS_PATH = pattern(r"\w\\[\w.]")


def split_root(path: str) -> tuple[str | None, str]:
    """The placeholder that a path starts from, "" for a relative one, or None for any other; and the rest."""
    root = next((each for each in (PROJECT, PLUGIN) if path.startswith(each)), "")
    rest = path[len(root) :]
    is_plain = is_known(rest) and rest[:1] not in "/~" and not any(mark in rest for mark in "$*?{<%:\\")
    return root if is_plain else None, rest


def started(line: str, script: Script, base: str) -> Iterator[tuple[str, str]]:
    """The root and the rest of each path in the repository that `line`, read as `script`, is sure to run."""
    if script.runs and not (_LOOKS_FIRST.search(line) or _WINDOWS_PATH.search(line)):
        for root, rest in dict.fromkeys(split_root(run.path) for run in script.runs):
            if root is not None and not joined(base, rest).startswith(".."):
                yield root, rest.removeprefix("./")


def is_missing(tree: Tree, base: str, rest: str) -> bool:
    path = joined(base, rest)
    return not tree.exists(path) and not _is_left_out(tree, base, path)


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
