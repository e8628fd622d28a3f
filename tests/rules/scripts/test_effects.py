"""The facts on what each event does with an exit status and with the common output fields."""

import pytest

from tests.checking import bundled_facts


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("hooks.event.PostToolUse.exit_2", "shown to Claude"),
        ("hooks.event.SessionStart.exit_2", "shown to the user"),
        ("hooks.event.PermissionRequest.exit_2", "ignored"),
        ("hooks.event.WorktreeCreate.exit_2", "any failure blocks"),
        ("hooks.event.SessionEnd.discards", ["continue", "systemMessage"]),
        ("hooks.event.FileChanged.discards", ["continue"]),
        ("hooks.event.Stop.discards", None),
        ("hooks.output.lost_on_exit_2", ["Elicitation", "ElicitationResult"]),
    ],
)
def test_an_effect_is_read_from_the_docs(key, value):
    assert bundled_facts().value(key) == value


def test_only_some_events_take_a_top_level_decision():
    events = bundled_facts().names("hooks.output.decision_events")
    assert {"Stop", "TaskCreated"} <= events
    assert events.isdisjoint({"PreToolUse", "TaskCompleted"})
