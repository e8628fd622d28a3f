"""What common programs make of their arguments: `echo`, `printf`, `jq`, and those that run a script."""

import re

from msgspec import Struct

from verifier.rules.scripts.model import UNKNOWN, Language, as_text, concatenated, is_known
from verifier.text import pattern

PLACEHOLDERS = ("CLAUDE_PROJECT_DIR", "CLAUDE_PLUGIN_ROOT")

_INTERPRETERS: dict[str, Language | None] = {
    **dict.fromkeys(("sh", "bash", "zsh", "dash", "source", "."), "shell"),
    **dict.fromkeys(("python", "py"), "python"),
    **dict.fromkeys(("node", "bun"), "javascript"),
    **dict.fromkeys(("ruby", "perl", "php", "tsx", "ts-node", "deno", "pwsh", "powershell", "go", "uv")),
}
_SUFFIXES: dict[str, Language] = {
    "sh": "shell", "bash": "shell", "zsh": "shell", "py": "python",
    "js": "javascript", "mjs": "javascript", "cjs": "javascript",
}  # fmt: skip
_WRAPPER = pattern(r"exec|env|command|nohup|npx|timeout|\d+[sm]?|\w+=.*")
_SCRIPT_NAME = pattern(r"[^\s=]*\.(?:sh|bash|zsh|py|[mc]?[jt]s|rb|pl|php|ps1|go)")
_PLAIN_FLAG = pattern(r"run|-[uBISExl]|-e[ux]*|--(?:script|quiet|no-\w+|allow-\w+)|(?i:-NoProfile|-File)")
_SHEBANG = pattern(r"\s*#![^\n]{0,100}?\b(sh|bash|zsh|dash|python|uv|node|bun)[\d.]*\b")
_ESCAPE = pattern(r"\\(?:0?([0-7]{1,3})|x([0-9a-fA-F]{1,2})|u([0-9a-cA-C][0-9a-fA-F]{3})|(.))")
_ESCAPED = {"a": "\a", "e": "\x1b", "E": "\x1b", "n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"'}
_CONVERSION = pattern(r"%[-+ #0-9.]{0,9}([a-zA-Z%])")
_JQ_PAIRS = frozenset({"--arg", "--argjson", "--slurpfile", "--rawfile"})


class Launch(Struct, frozen=True):
    """A command that runs a script: from a file, from an argument, or with neither, from stdin."""

    language: Language | None
    path: str = ""
    code: str = ""
    arguments: tuple[object, ...] = ()


class JqCall(Struct):
    filter: str | None = None
    variables: dict[str, object] = {}
    flags: str = ""
    has_file: bool = False


def language_of(path: str, text: str) -> Language | None:
    if shebang := _SHEBANG.match(text):
        return "python" if shebang[1] == "uv" else _INTERPRETERS[shebang[1]]
    return _SUFFIXES.get(path.rpartition(".")[2])


def launch(words: list[object]) -> Launch | None:
    texts = [as_text(word) for word in words]
    first = next((i for i, text in enumerate(texts) if not _WRAPPER.fullmatch(text)), None)
    if first is None:
        return None
    program = texts[first]
    name = program.rpartition("/")[2].removesuffix(".exe").rstrip("0123456789.") or program
    if name not in _INTERPRETERS:
        is_file = "/" in program and "npx" not in texts[:first]
        return Launch(None, program, arguments=tuple(words[first + 1 :])) if is_file else None
    language = _INTERPRETERS[name]
    for index, text in enumerate(texts[first + 1 :], first + 1):
        rest = tuple(words[index + 1 :])
        if text in (("-e", "--eval") if language == "javascript" else ("-c", "-lc", "-ec")):
            return Launch(language, code=as_text(rest[0]), arguments=rest[1:]) if rest else None
        if text == "-":
            return Launch(language, arguments=rest)
        if name == "uv" and text.startswith("python"):
            return launch(words[index:])
        if not _PLAIN_FLAG.fullmatch(text):
            is_script = _SCRIPT_NAME.fullmatch(text) or (
                language == "shell" and "/" in text and text[0] != "-"
            )
            return Launch(language, text, arguments=rest) if is_script else None
    return Launch(language)


def unescaped(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        octal, byte, point, letter = found.groups()
        if letter:
            return _ESCAPED.get(letter, found[0])
        return chr(int(octal, 8) if octal else int(byte or point, 16))

    return _ESCAPE.sub(character, text)


def echoed(arguments: list[object]) -> object:
    flags = arguments[0] if arguments and arguments[0] in ("-n", "-e", "-E", "-ne", "-en") else ""
    value = concatenated(arguments[bool(flags) :], " ")
    return unescaped(value) if "e" in as_text(flags) and isinstance(value, str) else value


def formatted(template: str, arguments: list[object]) -> object:
    """`printf`, and its like in other languages. Arguments that are left over make an unknown tail."""
    if template.strip() == "%s" and len(arguments) == 1:
        return arguments[0]
    left = arguments[::-1]

    def filled(conversion: re.Match[str]) -> str:
        if conversion[1] == "%":
            return "%"
        text = as_text(left.pop()) if left else ""
        return unescaped(text) if conversion[1] == "b" else text

    return _CONVERSION.sub(filled, template) + UNKNOWN * bool(left)


def jq_call(arguments: list[object]) -> JqCall:
    call, left = JqCall(), arguments[::-1]
    while left:
        word = as_text(left.pop())
        if word in _JQ_PAIRS and len(left) > 1:
            name, value = as_text(left.pop()), left.pop()
            call.variables[name] = value if word == "--arg" or not is_known(value) else UNKNOWN
        elif word.startswith("--"):
            call.flags += {"--null-input": "n", "--slurp": "s", "--raw-input": "R"}.get(word, "")
        elif word.startswith("-"):
            call.flags += word
        elif call.filter is None:
            call.filter = word
        else:
            call.has_file |= word != "/dev/stdin"
    return call
