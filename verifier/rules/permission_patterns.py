"""Mistakes in the pattern of a permission rule, which a hook's `if` reads in the same way."""

from msgspec import Struct

from verifier.facts.model import Facts
from verifier.repo.document import Document
from verifier.repo.tree import joined
from verifier.rules.permission_syntax import LONGEST_JUDGED
from verifier.text import pattern

SYSTEM_FOLDER = pattern(r"/(?:Users|home|root|etc|tmp|var|usr|opt|private|mnt|Volumes|proc|sys|dev)(?=/|$)")
_HOME = pattern(r"\$HOME/|\$\{HOME\}/|%USERPROFILE%/")
_PROJECT = pattern(r"\$CLAUDE_PROJECT_DIR/|\$\{CLAUDE_PROJECT_DIR\}/")
_DRIVE = pattern(r"([A-Za-z]):[\\/]")
_COLON_STAR_INSIDE = pattern(r"([\w./ -]{1,200}):\*(?=.)")
# Their tasks, images and remote paths do have colons: `npm run test:* --watch`.
_USES_COLONS = pattern(
    r"\b(?:run|yarn|pnpm|bun|nx|turbo|rake|rails|artisan|console|composer|mvnw?|gradlew?|task|mise|make|just"
    r"|heroku|scp|rsync|rclone|docker|podman|chown|show|curl|wget)\b \S|^\S*(?:mvnw?|gradlew?) "
)
_QUOTED = pattern(r"'[^']*+'|\"[^\"]*+\"|\\.")
_SEPARATOR = pattern(r"&&|\|\|?|;")
_LIST = pattern(r"\*, ?[a-z]")
_REGEX = pattern(r"^\^|\\[sbwd][+*]|\(\w{1,40}(?:\|\w{1,40}){1,20}\)")
# Nobody runs these bare, so a rule for exactly that text was meant as a prefix.
NEEDS_ARGUMENTS = pattern(
    r"(?:sudo|rm(?: -[rRf]{1,2})?|curl|wget|ssh|scp|chmod|chown|dd|mv|cp|mkdir|kill"
    r"|git(?: add| commit| checkout| clone)?|gh|npm|npx|pip|docker|kubectl|terraform|aws|gcloud|cargo)$"
)
_ALTERNATIVES = pattern(r"\{[^{},]{0,200},[^{}]{0,200}\}|\||, ?[.*~/]")
_PATH_REGEX = pattern(r"^\^|\.[*+]\\\.|\\\.\w{1,20}\$$")
_BACKSLASH_SEPARATOR = pattern(r"^[.~]\\|\w\\\*\*")
_NEGATED = pattern(r"![a-z]")


class PatternFault(Struct, frozen=True):
    cause: str
    cited: str
    meant: str = ""  # the pattern to write instead, where that is plain
    help: str = ""  # where it is not


def specifier_kind(tool: str, facts: Facts) -> str | None:
    """`command`, `path`, `domain`, `name` or `none`; None where the docs do not say."""
    kinds: dict[str, str] = facts.value("permission_rules.specifiers", {})
    is_unlisted_tool = kinds and tool in facts.names("tools.names") - facts.names("permission_rules.subjects")
    return kinds.get(tool, "none" if is_unlisted_tool else None)


def command_fault(command: str) -> PatternFault | None:
    if len(command) > LONGEST_JUDGED:
        return None  # a saved command line, such as a commit with its message
    unquoted = _QUOTED.sub("", command)
    one_each = "write one rule for each command, with `*` for any text"
    if _REGEX.search(unquoted):
        return PatternFault("it is a glob, not a regex", "permission-wildcards", help=one_each)
    if _LIST.search(unquoted):
        return PatternFault("a comma does not separate commands", "permission-wildcards", help=one_each)
    if _NEGATED.match(command):
        help = "name the commands that it is for; exceptions to an allow rule go in `deny` or `ask`"
        return PatternFault("`!` does not negate a command", "permission-wildcards", help=help)
    if command == ":*":
        return PatternFault("`:*` needs a command before it", "permission-colon-star", "*")
    if (colon := _COLON_STAR_INSIDE.match(command)) and not _USES_COLONS.search(colon[1]):
        meant = f"{colon[1]} {command[colon.end() - 1 :]}"
        return PatternFault("`:*` is a wildcard only at the end", "permission-colon-star", meant)
    # With no wildcard, the rule is compared with the whole command line too.
    if "*" in unquoted and (separator := _SEPARATOR.search(unquoted)):
        cause = f"commands are split at `{separator[0]}` and matched one by one"
        return PatternFault(cause, "permission-compound", help="write a rule for the part that matters")
    return None


def path_fault(path: str) -> PatternFault | None:
    path = path[:LONGEST_JUDGED]
    if _ALTERNATIVES.search(path):
        lacks, help = "alternatives", "write one rule for each"
    elif _PATH_REGEX.search(path):
        lacks, help = "regex syntax", "write a glob, such as `*.ts` or `src/**`"
    elif _BACKSLASH_SEPARATOR.search(path) and not _DRIVE.match(path):
        lacks, help = "backslash between folders", "write `/`, on Windows too"
    elif path.endswith(":*"):
        lacks, help = "`:*`", "end a folder with `/**`, and a name's prefix with `*`"
    else:
        return None
    return PatternFault(
        f"path rules are gitignore patterns, which have no {lacks}", "permission-gitignore", help=help
    )


def anchor_fault(path: str, document: Document, base: str = "the project") -> PatternFault | None:
    """`base` says where one slash starts."""
    if (system := SYSTEM_FOLDER.match(path)) and not _is_in_project(system[0][1:], document):
        cause, meant = f"one slash starts at {base}, not at the root of the file system", f"/{path}"
    elif found := _HOME.match(path) or _PROJECT.match(path):
        anchor = "/" if "PROJECT" in found[0] else "~/"
        cause, meant = "variables are not expanded", anchor + path[found.end() :]
    elif drive := _DRIVE.match(path):
        rest = path[drive.end() :].replace("\\", "/")
        cause, meant = "Windows paths are matched in POSIX form", f"//{drive[1].lower()}/{rest}"
    else:
        return None
    return PatternFault(cause, "permission-anchors", meant)


def _is_in_project(folder: str, document: Document) -> bool:
    """A project may well have a `tmp` or `var` of its own, which git often ignores."""
    base = document.role.base or ""
    ignored = document.tree.source(joined(base, ".gitignore"))
    is_ignored = ignored and any(line.strip("/* ") == folder for line in ignored.lines)
    return bool(is_ignored) or document.tree.exists(joined(base, folder))
