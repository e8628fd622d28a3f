"""The facts that only the settings rules need."""

import pytest

from tests.corpus import needs_corpus, pages, site_of
from verifier.facts.families import constraints, permissions


def values(family, texts):
    return {key: fact.value for key, fact in reversed(list(family.extract(site_of(texts))))}


@needs_corpus
@pytest.mark.parametrize("family", [constraints.FAMILY, permissions.FAMILY], ids=lambda family: family.name)
def test_both_formats_of_the_site_give_the_same_values(family):
    assert values(family, pages(november=True)) == values(family, pages()) != {}


def test_tools_whose_path_rules_are_not_consulted_may_be_listed_as_items():
    page = (
        "# Permissions\n\n"
        "* **`Write` or `Patch`**: use `Edit(a/**)` in place of `Write(a/**)`.\n"
        "* **`Glob` or `Grep`**: use `Read(a/**)` in place of `Grep(a/**)`. A `Read(a/**)` rule prompts.\n"
    )
    assert values(permissions.FAMILY, {"permissions": page}) == {
        "permission_rules.unconsulted": {"Glob": "Read", "Grep": "Read", "Patch": "Edit", "Write": "Edit"}
    }


def test_a_new_range_needs_no_change_to_code():
    page = "# Settings\n\n### `retries`\n\n* **Type**: number, from `2` to `9`\n"
    assert values(constraints.FAMILY, {"settings-reference": page}) == {
        "constraints.setting.retries.range": [2, 9]
    }
