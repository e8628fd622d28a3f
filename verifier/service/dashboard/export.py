"""The dashboard as a folder of files."""

from pathlib import Path

from verifier.atomic import write_atomically
from verifier.errors import UsageError
from verifier.service.dashboard.pages import Pages

MARK = ".verifier-dashboard"


def export(pages: Pages, folder: Path) -> int:
    """Gives the number of files. It replaces and removes only what an earlier export wrote."""
    paths = pages.paths()
    pages.board.histories = pages.board.read_histories()
    try:
        if not (folder / MARK).exists() and (taken := [path for path in paths if (folder / path).exists()]):
            raise UsageError(
                f"{folder / taken[0]} is not the dashboard's, so nothing was written; name another folder"
            )
        write_atomically(folder / MARK, b"", durable=False)
        for path in paths:
            write_atomically(folder / path, pages.render(path) or b"", durable=False)
        for page in folder.glob(f"claims/{'[0-9a-f]' * 16}.html"):
            if f"claims/{page.name}" not in pages.board.claim_at:
                page.unlink()
    except OSError as error:
        raise UsageError(f"{folder} could not be written: {error.strerror}") from None
    return len(paths)
