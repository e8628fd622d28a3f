"""What one simple shell command does."""

from msgspec.structs import replace

from verifier.rules.scripts import programs
from verifier.rules.scripts.jq import read_filter
from verifier.rules.scripts.model import UNKNOWN, Input, Run, as_text
from verifier.rules.scripts.reading import read_embedded
from verifier.rules.scripts.shell_words import Words
from verifier.rules.scripts.trace import TERMINAL, Trace

_SILENT = frozenset(
    {"set", "true", "false", ":", "test", "shift", "trap", "mkdir", "sleep", "break", "continue", "return"}
)


class Commands:
    def __init__(self, trace: Trace, words: Words) -> None:
        self.trace, self.words = trace, words
        self.folder = ""  # where `cd` has led
        self.returns_status = False  # inside a function that is the script's last command

    def run(self, words: list[object], touches: int, is_last: bool) -> None:
        """`touches` is the trace's count from before the words were read."""
        trace, name, arguments = self.trace, as_text(words[0]), words[1:]
        trace.script.loads_code |= name in ("source", ".", "eval")
        if name == "exit" or (name == "return" and self.returns_status):
            status = as_text(arguments[0]) if arguments else ""
            trace.exit(int(status) if status.isdecimal() and len(status) < 4 else None)
        elif (
            name == "trap" and any("exit" in as_text(each) for each in arguments[:1]) and "EXIT" in arguments
        ):
            trace.wiring = replace(trace.wiring, decides=False)
        elif name == "false" and is_last:
            trace.exit(1)
        elif name == "cd":
            self.folder = as_text(arguments[0]) + "/" if arguments and not self.folder else UNKNOWN
        elif name in ("read", "mapfile", "readarray", "getopts"):
            self._read(arguments)
        elif name == "printf" and arguments[:1] == ["-v"] and arguments[2:]:
            self.words.assign(as_text(arguments[1]), self._output(name, arguments[2:], touches))
        elif launch := programs.launch(words):
            self._launch(launch, decides=trace.wiring.decides and (is_last or name == "exec"))
        elif name not in _SILENT:
            is_excerpt = name in ("head", "tail") and trace.wiring.stdin != Input()
            trace.write(trace.wiring.stdout, self._output(name, arguments, touches), is_excerpt)

    def _output(self, name: str, arguments: list[object], touches: int) -> object:
        trace = self.trace
        if name == "echo":
            return programs.echoed(arguments)
        if name == "printf" and arguments:
            return programs.formatted(programs.unescaped(as_text(arguments[0])), arguments[1:])
        if name == "tput" and arguments == ["bel"]:
            return "\a"
        if name == "tee" and TERMINAL in arguments:
            trace.script.terminal_uses.append(trace.at)
        if name == "tee" or (name == "cat" and arguments in ([], ["-"], ["/dev/stdin"])):
            trace.drain()
            return trace.stdin()
        if name == "jq":
            call = programs.jq_call(arguments)
            is_elsewhere = call.has_file or any(flag in call.flags for flag in "nsRf")
            if call.filter and not is_elsewhere:
                trace.drain()
            return read_filter(
                trace, call.filter or ".", UNKNOWN if is_elsewhere else trace.stdin(), call.variables
            )
        if trace.wiring.stdin != Input():  # any program may read the event, but few do
            trace.used(trace.wiring.stdin)
        return trace.unknown(touches)

    def _read(self, arguments: list[object]) -> None:
        names = [word for word in map(as_text, arguments) if word.isidentifier()]
        line = self.trace.stdin()
        for name in names:
            self.words.assign(name, line if len(names) == 1 and isinstance(line, Input) else UNKNOWN)

    def _launch(self, launch: programs.Launch, decides: bool) -> None:
        trace, wiring = self.trace, self.trace.wiring
        if launch.path:
            path = launch.path if launch.path[0] in "/$~" else self.folder + launch.path
            gets_input, is_heard = wiring.stdin == Input(), wiring.stdout == "stdout"
            trace.script.runs.append(
                Run(path, launch.language, bool(launch.arguments), gets_input, is_heard, decides)
            )
        code, stdin = (launch.code, wiring.stdin) if launch.code else (as_text(wiring.stdin), UNKNOWN)
        with trace.wired(replace(wiring, stdin=stdin, decides=decides)):
            if launch.path or not launch.language or not read_embedded(trace, launch.language, code):
                trace.write(wiring.stdout, UNKNOWN)
