"""Where the store and its migrations are, without loading SQLAlchemy."""

from pathlib import Path


def sqlite_file(location: str) -> Path | None:
    """The database's file; None for a server, and for a URL that only SQLAlchemy can take apart."""
    if "://" not in location:
        return Path(location).expanduser().absolute()
    scheme, _, path = location.partition(":///")
    if scheme in ("sqlite", "sqlite+pysqlite") and path not in ("", ":memory:") and "?" not in path:
        return Path(path).absolute()
    return None


def migrations_folder() -> Path:
    """Inside the package when installed from a wheel; at the top of a checkout."""
    here = Path(__file__).parent
    return here / "migrations" if (here / "migrations").is_dir() else here.parents[1] / "migrations"


def revisions() -> list[str]:
    """Oldest first. A migration's file name starts with its revision id: `0001_snapshots.py`."""
    return sorted(
        path.name[:4] for path in (migrations_folder() / "versions").iterdir() if path.suffix == ".py"
    )
