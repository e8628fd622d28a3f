"""Write a file so that a crash leaves the old content or the new, never a part."""

import os
from pathlib import Path


def write_atomically(path: Path, data: bytes, *, durable: bool = True) -> None:
    """An existing file keeps its mode. `durable` waits for the disk, which a cache need not do."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".verifier-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as file:
            if path.exists():
                scratch.chmod(path.stat().st_mode)
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
