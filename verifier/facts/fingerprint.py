"""Tell whether stored facts were read by the code that is installed now."""

import os
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_PARSERS = ("markdown.py", "text.py", "upstream/mdx.py", "upstream/pages.py")


@cache
def fingerprint() -> str:
    """A checksum of every source file between a page's text and its facts."""
    paths = [os.path.join(_PACKAGE, name) for name in _PARSERS]
    for folder, folders, names in os.walk(_PACKAGE / "facts"):
        folders[:] = [name for name in folders if name != "__pycache__"]
        paths += [os.path.join(folder, name) for name in names if name.endswith(".py")]
    checksum = 0
    for path in sorted(paths):
        with open(path, "rb", buffering=0) as file:
            checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:08x}"
