from pathlib import Path

import pytest

from tests.checking import bundled_facts
from verifier.repo.document import Document
from verifier.repo.source import Source
from verifier.repo.tree import Tree

FENCE = '```json\n{"a": 1}\n```\n'


def shown(path, text):
    document = Document(Source(path, text), Tree(Path()), bundled_facts())
    roots = [snippet.root for snippet in document.snippets if snippet.root]
    for member in (member for root in roots for member in root.members.values()):
        assert text[member.key.start] == text[member.key.end - 1] == '"'
    return [root.plain() for root in roots]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"🙂 日本語\n\n{FENCE}"),
        ("a.md", '> - step\n>   ```json title="x"\n>   {"a":\n>    1}\n>   ```\n'),
        ("a.md", f"To avoid prompts and invalid input, add this:\n\n{FENCE}"),
        ("a.md", f"## Common mistakes\n\nCorrect:\n\n{FENCE}"),
        ("a.md", f"````markdown\n{FENCE}````\n"),
        ("a.md", '```jsonc\n// ❌ wrong\n{"b": 2}\n\n// ✅ right\n{"a": 1}\n```\n'),
        ("a.md", "```sh\ncat > .claude/settings.json <<'EOF'\n{\"a\": 1}\nEOF\n```\n"),
        ("a.sh", '#!/bin/sh\n# Add this:\n#   {\n#     "a": 1\n#   }\necho \'{"b": 2}\'\n'),
        ("a.py", '"""Add this:\n\n    {"a": 1}\n"""\nFIXTURE = """\n{"b": 2}\n"""\n'),
        ("a.js", '/**\n * Add this:\n * {\n *   "a": 1\n * }\n */\nconst b = {"b": 2};\n'),
    ],
)
def test_json_is_found_where_people_show_it(path, text):
    assert shown(path, text) == [{"a": 1}]


@pytest.mark.parametrize(
    "text",
    [
        f"**Wrong:**\n\n{FENCE}",
        f"### ❌ Too broad\n\n{FENCE}",
        f"## Anti-patterns\n\nA matcher with a path:\n\n{FENCE}",
        f"Don't do this:\n\n{FENCE}",
        *(
            f"{label}\n\n{FENCE}"
            for label in ("错误示例：", "間違った例：", "잘못된 예:", "Incorrecto:", "Falsch:")
        ),
        f"Instead of:\n\n{FENCE}",
        f"For six months it shipped. My examples looked like this:\n\n{FENCE}",
        f"{FENCE}\nThis never fires, because of the path.\n",
        '```jsonc\n{\n  "a": 1 // wrong: never matches\n}\n```\n',
    ],
)
def test_an_example_labelled_as_wrong_is_left_alone(text):
    assert shown("a.md", text) == []


def test_an_example_for_another_agents_file_is_left_alone():
    assert shown("a.md", f"3. Create `.github/hooks/guard.json`:\n\n{FENCE}") == []
    assert shown("a.md", f"Add this to `.cursor/mcp.json` or `.mcp.json`:\n\n{FENCE}") == [{"a": 1}]


def test_what_a_test_script_writes_is_a_fixture():
    script = "cat > .claude/settings.json <<'EOF'\n{\"a\": 1}\nEOF\n"
    assert (shown("install.sh", script), shown("test/install.sh", script)) == ([{"a": 1}], [])
