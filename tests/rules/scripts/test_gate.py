"""The gate may skip only commands in which there is nothing to read."""

from hypothesis import given, seed, settings
from hypothesis import strategies as st

from verifier.rules.scripts import _NOT_PLAIN
from verifier.rules.scripts.reading import read_command

WORDS = ("npm", "run", "lint:fix", "bash", "node", "source", ".", "-c", "--eval", "exit", "2", "a.sh", "b/c")


@seed(5)
@settings(max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join))
def test_a_skipped_command_does_nothing_that_a_rule_reads(line):
    if not _NOT_PLAIN.search(f'{{"type": "command", "command": "{line}"}}'):
        script = read_command(line, None)
        assert not (script.runs or script.exits or script.writes or script.variables)


def test_a_plain_command_is_skipped():
    assert not _NOT_PLAIN.search('{"type": "command", "command": "npm run lint"}')
