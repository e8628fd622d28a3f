"""From the paths that a user names to the files to check, by repository."""

import os
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from verifier.errors import UsageError
from verifier.repo.document import suffix_of
from verifier.repo.exempt import is_fixture
from verifier.repo.listing import find_roots, list_files
from verifier.repo.tree import Tree, joined
from verifier.settings import Settings, load_settings, path_matcher
from verifier.text import storable

# Media, archives, compiled code and records: not worth opening to look for an annotation.
_NOT_TEXT = (
    "png jpg jpeg gif webp avif ico bmp tiff svg pdf psd mp3 mp4 mov wav ogg webm woff woff2 ttf otf eot zip "
    "gz tgz xz bz2 zst 7z tar jar whl so dylib dll exe o a class pyc wasm bin db sqlite parquet npy pt onnx "
    "safetensors lock sum map csv tsv jsonl ndjson log snap patch diff orig rej bak"
)
_NEVER_READ = frozenset(_NOT_TEXT.split())


class Selection(Struct):
    tree: Tree
    settings: Settings
    files: list[str] = []
    named: set[str] = set()  # the files that were asked for one by one
    fixtures: set[str] = set()  # tests' inputs that only lie below what was asked for
    is_whole: bool = False  # the repository's root was asked for


def select(paths: Sequence[Path]) -> list[Selection]:
    by_root: dict[Path, Selection] = {}
    for path, root in find_roots([_located(given) for given in paths or [Path()]]).items():
        if root not in by_root:
            by_root[root] = Selection(tree := Tree(root), load_settings(tree))
        _add(by_root[root], path)
    for selection in by_root.values():
        selection.files = sorted(set(selection.files))
    return list(by_root.values())


def _located(given: Path) -> Path:
    if not os.path.lexists(given):
        raise UsageError(f"{given}: no such file or folder")
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name


def _add(selection: Selection, path: Path) -> None:
    tree, excluded = selection.tree, path_matcher(selection.settings.exclude)
    relative = path.relative_to(tree.root).as_posix()
    if not path.is_dir():
        found = [storable(relative)]
        selection.named.update(found)
    else:
        selection.is_whole |= relative == "."
        is_listed_anyway = relative == "." and not tree.is_home("")
        listed = tree.files if is_listed_anyway else list_files(tree.root, joined("", relative))
        found = [file for file in listed if suffix_of(file) not in _NEVER_READ]
    start = len(joined("", relative))
    fixtures = {file for file in found if is_fixture(file[start:])}
    # A file is only a fixture if every path that leads to it says so.
    selection.fixtures -= set(found) - fixtures
    selection.fixtures |= fixtures.difference(selection.files)
    selection.files += [file for file in found if not excluded(file)]
