"""The board in Prometheus's text format."""

from collections.abc import Iterator

from verifier.findings import SEVERITIES
from verifier.service.dashboard.board import Board
from verifier.service.standing import STATES

Samples = list[tuple[dict[str, str], float]]


def metrics(board: Board) -> str:
    def by_repository(group: str, label: str, values: tuple[str, ...]) -> Samples:
        return [
            ({"repository": repository.label, label: value}, repository.tally[f"{group}.{value}"])
            for repository in board.repositories
            for value in values
        ]

    last = board.runs[-1] if board.runs else None
    gauges: dict[str, tuple[str, Samples]] = {
        "last_fetch_timestamp_seconds": (
            "When the docs were last read over the network; 0 if never",
            [({}, board.fetched_at.timestamp() if board.fetched_at else 0)],
        ),
        "last_run_timestamp_seconds": (
            "When the last run ended; 0 if there was none",
            [({}, last.at.timestamp() if last else 0)],
        ),
        "last_run_verified": (
            "Whether the last run could read all of the docs",
            [({}, bool(last and not last.problems))],
        ),
        "alerts_undelivered": ("Alerts that the webhook has not yet accepted", [({}, board.undelivered)]),
        "repository_checked": (
            "Whether the repository could be checked on its last run",
            [({"repository": repository.label}, not repository.error) for repository in board.repositories],
        ),
        "claims": ("Annotated claims, whose dates need receipts", by_repository("claims", "state", STATES)),
        "self_reported_stamps": ("Dates that no receipt backs", by_repository("stamps", "state", STATES)),
        "findings": ("Findings of the last check", by_repository("findings", "severity", SEVERITIES)),
    }
    return "".join(line for name, gauge in gauges.items() for line in _lines(f"verifier_{name}", *gauge))


def _lines(name: str, meaning: str, samples: Samples) -> Iterator[str]:
    yield f"# HELP {name} {meaning}.\n# TYPE {name} gauge\n"
    for labels, value in samples:
        pairs = ",".join(f'{label}="{_escaped(text)}"' for label, text in labels.items())
        yield f"{name}{{{pairs}}} {int(value)}\n" if pairs else f"{name} {int(value)}\n"


def _escaped(text: str) -> str:
    return text.replace("\\", r"\\").replace('"', r"\"").replace("\n", r"\n")
