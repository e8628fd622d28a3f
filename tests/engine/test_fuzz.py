"""Every rule's examples, damaged at random, through the check, each format and the fixes.

For a longer run: `VERIFIER_FUZZ_ROUNDS=200 VERIFIER_FUZZ_SEED=7 pytest tests/engine/test_fuzz.py`.
"""

import json
import os
import random
import re
from contextlib import suppress
from xml.etree import ElementTree

import pytest

from tests.checking import bundled_facts
from verifier.engine.check import Options, check_paths
from verifier.engine.fix import plan_repairs
from verifier.engine.formats import FORMATS, render
from verifier.facts.model import Snapshot
from verifier.rules.registry import all_rules

ROUNDS = int(os.environ.get("VERIFIER_FUZZ_ROUNDS", "2"))
SEED = os.environ.get("VERIFIER_FUZZ_SEED", "0")

ODD_TEXT = [
    *"\0\t\r\n\x0c\x1b\x85\u2028\u202e\ufeff\uffff\u0301İß²٣😀",
    *"\"'`\\|()[]{}<>*#$:,;-= ",
    *("\r\n", "```", "---", "${", "$(", "<!--", "../", "\\ud800", "9" * 5000),
]
ODD_VALUES = [
    *(None, True, False, 0, -1, 1.5, 10**400, 1e308, "", " ", "\ud800", "a\0b", "İ😀\n²"),
    *([], [[]], [None], [""], [1, {}], [{}], {}, {"": ""}, {"type": []}, {"hooks": None}),
]
ODD_YAML = [
    "",
    "~",
    "2026-02-30",
    ".nan",
    "!!binary x",
    "*missing",
    "&a [*a]",
    "|\n  x",
    "{[a]: b}",
    "\n  - ",
]

_JSON_SCALAR = re.compile(r'"(?:[^"\\\n]|\\.)*"|\b(?:true|false|null|\d+)\b')
_YAML_VALUE = re.compile(r"(?m)(?:(?<=\w: )|(?<=^- )|(?<=  - )).+$")


def swap_value(text, rng):
    """In a whole file any value, and in a fence or front matter any scalar, gives way to an odd one."""
    with suppress(ValueError):
        root = [json.loads(text)]
        holder, key = rng.choice(list(slots(root)))
        holder[key] = rng.choice([*ODD_VALUES, [holder[key]], {"a": holder[key]}])
        return json.dumps(root[0], indent=rng.choice([None, 2]))
    spans = [found.span() for shape in (_JSON_SCALAR, _YAML_VALUE) for found in shape.finditer(text)]
    start, end = rng.choice(spans or [(0, 0)])
    return text[:start] + rng.choice([*map(json.dumps, ODD_VALUES), *ODD_YAML]) + text[end:]


def slots(holder):
    for key in holder if isinstance(holder, dict) else range(len(holder)):
        yield holder, key
        if isinstance(holder[key], dict | list):
            yield from slots(holder[key])


def insert_odd_text(text, rng):
    at, odd = rng.randint(0, len(text)), rng.choice(ODD_TEXT)
    return text[:at] + rng.choice([odd, json.dumps(odd)[1:-1]]) + text[at:]


def drop_word(text, rng):
    start, end = rng.choice([word.span() for word in re.finditer(r"\w+|\S", text)] or [(0, 0)])
    return text[:start] + text[end:]


def truncate(text, rng):
    return text[: rng.randint(0, len(text))]


def duplicate_line(text, rng):
    lines = text.split("\n")
    at = rng.randrange(len(lines))
    return "\n".join([*lines[: at + 1], *lines[at:]])


def save_on_windows(text, rng):
    return rng.choice(["", "\ufeff"]) + text.replace("\n", "\r\n")


DAMAGE = {swap_value: 6, insert_odd_text: 4, drop_word: 2, truncate: 1, duplicate_line: 2, save_on_windows: 1}


def damaged(files, rng):
    files = dict(files)
    for damage in rng.choices(list(DAMAGE), list(DAMAGE.values()), k=rng.choice([1, 1, 2, 3])):
        name = rng.choice(list(files))
        files[name] = damage(files[name], rng)
    return files


def is_json(data):
    try:
        json.loads(data)
    except ValueError:
        return False
    return True


def assert_positions_are_within(report, files):
    for finding in report.findings:
        lines = re.split(r"\r\n|\r|\n", files[finding.path])
        start, end = (finding.line, finding.column), (finding.end_line, finding.end_column)
        assert start <= end, finding
        for line, column in (start, end):
            assert 1 <= line <= len(lines), finding
            assert 1 <= column <= len(lines[line - 1]) + 1, finding


def assert_every_format_is_well_formed(report):
    printed = {name: render(report, name).encode() for name in FORMATS}
    assert is_json(printed["json"])
    assert is_json(printed["sarif"])
    ElementTree.fromstring(printed["junit"])
    assert [name for name, data in printed.items() if b"\x1b" in data] == []


def assert_fixes_settle(root, snapshot, options):
    for repair in plan_repairs([root], snapshot, options, unsafe=True):
        assert is_json(repair.after) or not is_json(repair.before), repair.after
        repair.write()
    assert plan_repairs([root], snapshot, options, unsafe=True) == []


def exercise(files, root, target):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())
    snapshot, docs = Snapshot(bundled_facts()), bundled_facts().docs
    options = Options(today=docs.date, origin=docs.origin, relative_to=root, target=target, use_cache=False)
    report = check_paths([root], snapshot, options)
    assert_positions_are_within(report, files)
    assert_every_format_is_well_formed(report)
    if any(finding.fix for finding in report.findings):
        assert_fixes_settle(root, snapshot, options)


@pytest.mark.parametrize("rule", all_rules().values(), ids=lambda rule: rule.id)
def test_damaged_examples_break_nothing(rule, tmp_path):
    rng = random.Random(f"{SEED} {rule.id}")
    for kind, example in (("bad", rule.bad), ("good", rule.good)):
        for _ in range(ROUNDS):
            files = damaged(example, rng)
            try:
                exercise(files, tmp_path.resolve() / kind, rule.target)
            except Exception as error:
                error.add_note(f"files = {files!r}")
                raise


def test_a_finding_in_an_empty_file_ends_within_it(tmp_path):
    exercise({".claude-plugin/plugin.json": ""}, tmp_path.resolve(), None)
