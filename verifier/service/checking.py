"""Check the repositories of a run one by one, so that a broken one stops no other."""

import logging
import os
import posixpath
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from verifier.engine.check import check_paths
from verifier.engine.options import Options
from verifier.errors import Exit, UsageError, VerifierError
from verifier.facts.model import Snapshot
from verifier.repo.listing import find_root
from verifier.repo.tree import Tree
from verifier.report.model import Report
from verifier.service.clone import cloned
from verifier.service.repositories import Local, Remote, Repository
from verifier.settings import load_settings

log = logging.getLogger(__name__)


class Checked(Struct, frozen=True):
    report: Report  # with paths that start at the repository
    owners: dict[str, str | None] = {}  # of the files with findings


class Broken(Struct, frozen=True):
    why: str
    exit_code: Exit


Result = Checked | Broken


def split(
    repositories: Sequence[Repository], on_record: Collection[str]
) -> tuple[list[Repository], list[Local]]:
    """Those that are repositories in their own right, and those that are only a part of one.

    A part is a file, or a folder of a repository that is checked whole, now or on other runs.
    """
    wholes = {*on_record, *(repository.name for repository in repositories)}
    parts = [each for each in repositories if isinstance(each, Local) and _is_part(each, wholes)]
    return [each for each in repositories if each not in parts], parts


def _is_part(local: Local, wholes: Collection[str]) -> bool:
    if not os.path.isdir(local.given):
        return os.path.lexists(local.given)
    root = str(find_root(local.given.resolve()))
    return root != local.name and root in wholes


def check_whole(repository: Repository, snapshot: Snapshot, options: Options) -> Result:
    try:
        if isinstance(repository, Remote):
            with cloned(repository) as folder:
                return _check(folder, snapshot, replace(options, use_cache=False))
        if not os.path.isdir(repository.given):
            raise UsageError("no such file or folder")
        return _check(repository.given.resolve(), snapshot, options)
    except VerifierError as error:
        return Broken(str(error), error.exit_code)
    except OSError as error:
        return Broken(str(error.strerror or error).lower(), Exit.UNVERIFIED)
    except Exception:
        log.exception("checking %s met a bug in verifier; please report it with these lines", repository.name)
        return Broken("a bug in verifier stopped the check; the log has the traceback", Exit.BUG)


def _check(folder: Path, snapshot: Snapshot, options: Options) -> Checked:
    report = check_paths([folder], snapshot, replace(options, relative_to=folder))
    root = find_root(folder)
    settings, inside = load_settings(Tree(root)), folder.relative_to(root).as_posix()
    paths = {finding.path for finding in report.findings}
    return Checked(report, {path: settings.limits(_under(inside, path)).owner for path in paths})


def under(folder: str, report: Report) -> Report:
    """The report with `folder` before each of its paths."""
    return report.moved(partial(_under, folder))


def _under(folder: str, path: str) -> str:
    return posixpath.normpath(f"{folder}/{path}")
