"""Time whole `check` commands beside agnix and skillsaw, in one run.

    python benchmarks/check.py PATH...

Each PATH is a repository, which is copied first. The rivals are installed from their packages into
`.venv/rivals`. verifier uses the facts at hand, so fetch first.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

RIVALS = ("agnix==0.59.3", "skillsaw==0.22.0")
ONE_SETTINGS_FILE = {
    "permissions": {"allow": ["Bash(npm test)", "Read(./src/**)"], "deny": ["Read(./.env)"]},
    "hooks": {
        "PostToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "npm run lint"}]}]
    },
}
Step = Callable[[], object]


def install_rivals(folder: Path) -> Path:
    if not (folder / "bin/skillsaw").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *RIVALS], check=True)
    return folder / "bin"


def timed(command: list[str | Path], folder: Path) -> tuple[float, float]:
    """Seconds, and the peak MiB of its largest process."""
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{command} exited {process.returncode} in {folder}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def compare(folder: Path, cache: Path, rivals: Path, rounds: int) -> str:
    check = [Path(sys.executable).with_name("verifier"), "check", "."]
    edited = next(folder.glob("README.md"), folder / ".claude/settings.json")
    contenders: dict[str, tuple[Step, list[str | Path]]] = {
        "first": (lambda: shutil.rmtree(cache, ignore_errors=True), check),
        "again": (lambda: edited.write_bytes(edited.read_bytes() + b"\n"), check),
        "agnix": (lambda: None, [rivals / "agnix", "."]),
        "skillsaw": (lambda: None, [rivals / "skillsaw", "lint", "."]),
    }
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, (prepare, command) in contenders.items():
            prepare()
            samples[name].append(timed(command, folder))
    seconds = {name: statistics.median(taken for taken, _ in runs) for name, runs in samples.items()}
    cells = [
        folder.name,
        *(f"{taken:.3f} s" for taken in seconds.values()),
        f"{seconds['skillsaw'] / seconds['first']:.1f}",
        f"{seconds['first'] / seconds['agnix']:.2f}",
        f"{seconds['again'] / seconds['agnix']:.2f}",
        f"{max(memory for _, memory in samples['first']):.0f} MiB",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--rivals", type=Path, default=Path(__file__).parents[1] / ".venv/rivals")
    arguments = parser.parse_args()
    rivals = install_rivals(arguments.rivals.resolve())
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = str(cache := Path(scratch, "cache"))
        settings = Path(scratch, "one settings file/.claude/settings.json")
        settings.parent.mkdir(parents=True)
        settings.write_text(json.dumps(ONE_SETTINGS_FILE, indent=2))
        copies = [shutil.copytree(path, Path(scratch, path.resolve().name), True) for path in arguments.paths]
        print(
            "| Input | First run | After one edit | agnix | skillsaw | skillsaw ÷ first | first ÷ agnix "
            "| after edit ÷ agnix | Memory |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
        )
        for folder in [settings.parents[1], *copies]:
            print(compare(folder, cache, rivals, arguments.rounds), flush=True)


if __name__ == "__main__":
    main()
