"""From a script's text to what it does. A language's parser is imported only when it is needed."""

from functools import lru_cache
from importlib import import_module

from verifier.rules.scripts import WORTH_PARSING
from verifier.rules.scripts.model import Language, Run, Script
from verifier.rules.scripts.programs import PLACEHOLDERS, launch
from verifier.rules.scripts.trace import TooInvolved, Trace, Wiring
from verifier.text import pattern

_LONGEST_SCRIPT = 200_000
_PLACEHOLDER = pattern(rf"\$\{{?({'|'.join(PLACEHOLDERS)})\b\}}?")
_NEEDS_PARSING = pattern(rf"[$`;&|<>()\\\n#=]|{WORTH_PARSING}")
_WORD = pattern(r"""(?:"[^"]*"|'[^']*'|[^\s"'])+""")


def _follow(trace: Trace, language: Language, text: str, start: int | None) -> None:
    if len(text) > _LONGEST_SCRIPT:
        raise TooInvolved
    import_module(f"{__package__}.{language}").read(trace, text, start)


def read_script(language: Language, text: str, start: int, wiring: Wiring) -> Script:
    """`text` stands at offset `start` of its file. A script that cannot be followed does nothing."""
    trace = Trace(wiring)
    try:
        _follow(trace, language, text, start)
    except (SyntaxError, TooInvolved, RecursionError):
        return Script()
    return trace.script


def read_embedded(trace: Trace, language: Language, code: str) -> bool:
    """Code that a shell script hands to an interpreter. Returns whether it could be parsed."""
    variables = len(trace.script.variables)
    try:
        _follow(trace, language, code, None)
    except SyntaxError:
        return False
    trace.script.variables[variables:] = [v for v in trace.script.variables[variables:] if v.name != "1"]
    return True


@lru_cache(maxsize=512)
def read_command(command: str, arguments: tuple[str, ...] | None) -> Script:
    """A handler's command; with `arguments`, in exec form. The result is shared: never change it."""
    if arguments is not None:
        import shlex

        return _read_words([command, *arguments]) or read_script(
            "shell", shlex.join([command, *arguments]), 0, Wiring()
        )
    if "'$" in command or _NEEDS_PARSING.search(_PLACEHOLDER.sub("", command)):
        return read_script("shell", command, 0, Wiring())
    words = _WORD.findall(_PLACEHOLDER.sub(r"${\1}", command))
    return _read_words([word.replace('"', "").replace("'", "") for word in words]) or Script()


def _read_words(words: list[str]) -> Script | None:
    started = launch([*words])
    if started is None or not started.path:
        return None
    return Script(runs=[Run(started.path, started.language, bool(started.arguments))])
