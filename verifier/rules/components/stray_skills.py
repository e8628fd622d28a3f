"""Skills that are not `skills/NAME/SKILL.md`."""

from msgspec import Struct

from verifier.repo.document import Document
from verifier.repo.plugins import is_plugin
from verifier.repo.tree import Tree, joined
from verifier.text import counted

_SKILL = "SKILL.md"


class Stray(Struct, frozen=True):
    """A file that Claude Code will not find, and why."""

    message: str
    help: str
    fact: str
    is_sure: bool = False  # nothing else could read it, and its author cannot have meant it


def stray_skill(document: Document) -> Stray | None:
    root = _skills_folder(document) if document.suffix == "md" else None
    if root is None:
        return _beside_skills_folder(document)
    *folders, name = document.path[len(root) + 1 :].split("/")
    if name == _SKILL and len(folders) == 1:
        return _reserved(document, folders[0]) if _is_projects(root) else None
    # What lies inside a skill or a plugin is its own business.
    above = ["/".join([root, *folders[: depth + 1]]) for depth in range(len(folders) - (name == _SKILL))]
    if any(document.tree.exists(f"{each}/{_SKILL}") or is_plugin(each, document.tree) for each in above):
        return None
    if name == _SKILL and folders:
        return _nested(document, root, f"{root}/{folders[0]}")
    if not _is_meant_as_skill(document, name, is_loose=not folders and _is_projects(root)):
        return None
    folder = (folders or ["NAME"])[-1] if name.lower() == "skill.md" else name.removesuffix(".md")
    message = "Claude Code finds a skill only as `SKILL.md` in a folder of its own, so this does not load"
    is_sure = not folders and document.front_matter_span is not None
    return Stray(message, f"move it to {root}/{folder}/{_SKILL}", "skills.layout", is_sure)


def _skills_folder(document: Document) -> str | None:
    """The innermost `skills` folder around a file that Claude Code scans."""
    parts = document.path.split("/")
    for depth in reversed(range(len(parts) - 1)):
        if parts[depth] == "skills":
            folder = "/".join(parts[: depth + 1])
            if _is_projects(folder) or is_plugin("/".join(parts[:depth]), document.tree):
                return folder
    return None


def _is_projects(skills_folder: str) -> bool:
    return f"/{skills_folder}".endswith("/.claude/skills")


def _beside_skills_folder(document: Document) -> Stray | None:
    plugin = document.role.base if document.role.scope == "plugin" else None
    if plugin is None or document.path != joined(plugin, _SKILL):
        return None
    message = "a plugin that has a `skills/` folder does not load the `SKILL.md` at its root"
    advice = 'move it to skills/NAME/SKILL.md, or add `"./"` to `skills` in the manifest'
    has_folder = document.tree.is_dir(joined(plugin, "skills"))
    return Stray(message, advice, "plugins.root_skill") if has_folder else None


def _reserved(document: Document, folder: str) -> Stray | None:
    if folder.lower() not in document.facts.names(fact := "skills.reserved_folders"):
        return None
    message = f"the folder name `{folder}` is reserved, so Claude Code skips this skill"
    return Stray(message, "rename the folder", fact, is_sure=True)


def _is_meant_as_skill(document: Document, name: str, is_loose: bool) -> bool:
    """Folders of skills also hold READMEs and shared notes."""
    if name.lower() in ("readme.md", "index.md") or name.startswith("_"):
        return False
    root = document.front_matter.root if document.front_matter else None
    is_described = root is not None and "description" in root.members
    return is_described or name.lower() == "skill.md" or (is_loose and name.islower())


def _nested(document: Document, root: str, category: str) -> Stray | None:
    """One finding for a folder of skills, on the first of them."""
    nested = document.tree.shared(_skills_under, category)
    if nested and nested[0] != document.path:
        return None
    what = f"the {counted(len(nested), 'skill')} in {category}/ do" if nested[1:] else "this skill does"
    message = f"Claude Code looks for skills only one folder below `skills/`, so {what} not load"
    advice = f"move each skill's folder up into {root}/"
    if document.role.scope == "plugin":
        advice += ", or list its parent under `skills` in the manifest"
    return Stray(message, advice, "skills.layout")


def _skills_under(tree: Tree, folder: str) -> list[str]:
    return [path for path in tree.files if path.startswith(f"{folder}/") and path.endswith(f"/{_SKILL}")]
