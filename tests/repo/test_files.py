import os
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.git import git
from verifier.errors import UsageError
from verifier.repo.editing import edited, write_edits
from verifier.repo.git import changed_since
from verifier.repo.listing import find_root, list_files
from verifier.repo.source import Edit, Source, Unreadable
from verifier.repo.tree import MAX_FILE_BYTES, Tree

FILES = {
    ".gitignore": "build/\n*.local.json\n",
    ".claude/settings.local.json": "{}",
    "build/out.md": "",
    "docs/.gitignore": "*.md\n!kept ü.md\n",
    "docs/draft.md": "",
    "docs/kept ü.md": "",
    "node_modules/a/README.md": "",
}


def test_the_same_files_are_listed_with_git_and_without(repo):
    root = repo(FILES)
    without = list_files(root)
    git(root, "init")
    assert without == list_files(root)
    assert without == [".claude/settings.local.json", ".gitignore", "docs/.gitignore", "docs/kept ü.md"]


def test_an_ignored_folder_that_is_asked_for_is_listed(repo):
    git(root := repo(FILES), "init")
    assert list_files(root, "build") == ["build/out.md"]


def test_a_submodule_is_listed_like_any_folder(repo):
    root = repo({"inner/SKILL.md": "", "outer/README.md": ""})
    for folder in ("inner", "outer"):
        (
            git(root / folder, "init"),
            git(root / folder, "add", "."),
            git(root / folder, "commit", "-m", "start"),
        )
    git(root / "outer", "-c", "protocol.file.allow=always", "submodule", "add", "../inner", "skills")
    assert "skills/SKILL.md" in list_files(root / "outer")


def test_git_runs_no_program_that_the_repository_names(repo):
    root = repo({"a.md": "one", ".gitattributes": "*.md filter=x\n"})
    git(root, "init"), git(root, "add", "."), git(root, "commit", "-m", "start")
    git(root, "config", "core.fsmonitor", "touch ran; false")
    git(root, "config", "filter.x.clean", "touch ran; cat")
    repo({"a.md": "two"})
    assert "a.md" in list_files(root) and "a.md" in changed_since(root, "HEAD")
    assert not (root / "ran").exists()
    subprocess.run(["git", "diff"], cwd=root, capture_output=True)
    assert (root / "ran").exists()


def test_a_config_file_named_from_elsewhere_belongs_to_its_project(repo, monkeypatch):
    root = repo({"project/.claude/settings.json": "{}", "elsewhere/a": ""})
    monkeypatch.chdir(root / "elsewhere")
    assert find_root(root / "project/.claude/settings.json") == root / "project"


@pytest.mark.parametrize(
    "path", ["link.md", "folder/secret.md", "../secret.md", "a/../../secret.md", "folder/.."]
)
def test_nothing_outside_is_read_or_written(repo, path):
    top = repo({"secret.md": "secret", "inside/a/b": ""})
    (top / "inside/link.md").symlink_to("../secret.md")
    (top / "inside/folder").symlink_to("..")
    tree = Tree(top / "inside")
    assert tree.source(path) is None
    with pytest.raises(UsageError, match="outside"):
        tree.writable(path)


def test_what_cannot_be_read_names_its_cause(repo):
    root = repo({"utf16.md": "text".encode("utf-16"), "large.md": b"a" * (MAX_FILE_BYTES + 1)})
    os.mkfifo(root / "pipe.md")
    (root / "loop.md").symlink_to("loop.md")
    causes = {"utf16.md": "UTF-16", "large.md": "limit of 8 MiB", "pipe.md": "regular", "loop.md": "symbolic"}
    for path, cause in causes.items():
        with pytest.raises(Unreadable, match=cause):
            Tree(root).read(path)


@given(st.text("ab\n\té🙂"), st.text("xy\n"), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans(), st.data())
def test_an_edit_keeps_line_ends_and_bom(text, insert, newline, bom, data):
    def saved(content):
        return content.replace("\n", newline).encode("utf-8-sig" if bom else "utf-8")

    text += "\n"
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    source = Source.decode("a", saved(text))
    assert edited(saved(text), source, [Edit(start, end, insert)]) == saved(
        text[:start] + insert + text[end:]
    )


def test_a_file_that_is_not_utf8_is_not_rewritten(repo):
    tree = Tree(root := repo({"a.md": "café".encode("latin-1")}))
    with pytest.raises(UsageError, match="UTF-8"):
        write_edits(tree, tree.read("a.md"), [Edit(0, 1, "C")])
    assert (root / "a.md").read_bytes() == "café".encode("latin-1")


def test_without_git_a_named_folder_is_its_own_root_unless_a_project_holds_it(repo):
    root = repo({"plain/docs/a.md": "", "project/CLAUDE.md": "", "project/docs/a.md": ""})
    assert find_root(root / "plain") == root / "plain"
    assert find_root(root / "project/docs") == find_root(root / "project/docs/a.md") == root / "project"
