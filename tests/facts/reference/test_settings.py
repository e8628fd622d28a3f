from tests.facts.reference.reading import read, table, under

EVERY_FILE = ["user", "project", "local", "managed"]


def section(
    key, scope="[`Any file`](#scopes)", kind="Boolean", default="unset", lead="Does a thing.", rest=""
):
    bullets = f"* **Scope**: {scope}\n* **Type**: {kind}\n* **Default**: {default}"
    return f"\n### `{key}`\n\n{lead}\n\n{bullets}\n\n{rest}\n"


def reference(*sections, index=()):
    rows = ["[`env`](#env) | Set variables | Any file", "[`permissions`](#p) | Set rules | Any file", *index]
    return read(
        {"settings-reference": "# Keys\n" + table("Key | Description | Scope", *rows) + "".join(sections)}
    )


def test_a_section_gives_scope_type_and_default():
    values = reference(
        section("glow", "[`User or managed`](#s), and `--settings`. Not a project.", default="`true`, so on")
    )
    assert values["settings.keys"] == ["env", "glow", "permissions"]
    assert under("settings.glow", values) == {
        "status": "current",
        "scope": ["user", "managed"],
        "type": "boolean",
        "default": True,
    }
    assert values["settings.env.scope"] == EVERY_FILE


def test_what_depends_on_something_or_is_in_unknown_words_is_left_out():
    values = reference(section("shell", "`Trusted files`", "anything", '`"sh"`, or `"cmd"` on Windows'))
    assert under("settings.shell", values) == {"status": "current"}


def test_a_callout_gives_the_status():
    values = reference(
        section("old", lead="> [!WARNING]\n>\n> Deprecated, and replaced by [`glow`](#glow). Still read."),
        section("gone", lead="<Warning>\n  Removed in v1.2.3, with its row.\n</Warning>"),
        section("glow", lead="Takes over from the deprecated `old`."),
    )
    assert (values["settings.old.status"], values["settings.old.replacement"]) == ("deprecated", "glow")
    assert (values["settings.gone.status"], values["settings.gone.removed_in"]) == ("removed", "1.2.3")
    assert values["settings.glow.status"] == "current"


def test_members_come_from_the_phrase_a_table_and_nested_keys():
    fields = table("Field | Type | Use", '`speed` | `"slow"` or `"fast"` | Sets the pace')
    values = reference(
        section("box", kind="object with `lid`, plus the fields below", rest=fields), section("box.label")
    )
    assert values["settings.box.members"] == ["label", "lid", "speed"]
    assert values["settings.box.speed.values"] == ["slow", "fast"]


def test_an_example_overrules_a_shape_that_it_breaks():
    examples = '```json\n{"box": {"mode": "c", "extra": 1}}\n```\n\n```json\n{"box": false}\n```'
    kind = 'object with `lid` and a `mode` of `"a"` or `"b"`, plus optional `tag`'
    found = under("settings.box", reference(section("box", kind=kind, rest=examples)))
    assert found["type"] == "object or boolean"
    assert found["required"] == ["mode"]
    assert "extra" in found["members"]
    assert "mode.values" not in found


def test_a_value_may_count_in_fewer_files_than_its_key():
    scope = (
        "`Any file`. `loud` and `wild` don't take effect from project or local settings. Earlier, `wild` did."
    )
    assert reference(section("mode", scope))["settings.mode.value_scopes"] == {
        "loud": ["user", "managed"],
        "wild": ["user", "managed"],
    }


def test_another_spelling_is_an_alias_and_no_key():
    values = reference(section("glow", rest="You can also write this key as `shine`."))
    assert values["settings.aliases"] == {"shine": "glow"}
    assert "shine" not in values["settings.keys"]


def test_the_section_wins_over_the_index_with_a_note():
    values = reference(section("glow", "`Managed`"), index=["`glow` | Turn the light on | Any file"])
    assert values["settings.glow.scope"] == ["managed"]
    assert "`glow`" in values["notes"][0]


def test_older_sub_tables_come_out_dotted():
    page = table(
        "Key | Description | Example",
        "`env` | Variables to set | `{}`",
        "`permissions` | See below | ",
        '`pace` | (Managed settings only) Accepts `"slow"` or `"fast"`. Default: `"slow"` | `"fast"`',
        "`box` | Has `lid` and `hinge` | `{}`",
        "`box.lid` | The lid alone | `1`",
    )
    page += table("Keys | Description", "`allow` | What runs", "`additionalDirectories` | More folders")
    page += table("Keys | Description", "`excludedCommands` | Run outside", "`net.a` | One", "`net.b` | Two")
    page += table("Source | Meaning", "`github` | A repository")
    values = read({"settings": page})
    assert values["settings.keys"] == [
        *(
            "box",
            "box.lid",
            "env",
            "pace",
            "permissions",
            "permissions.additionalDirectories",
            "permissions.allow",
        ),
        *("sandbox", "sandbox.excludedCommands", "sandbox.net", "sandbox.net.a", "sandbox.net.b"),
    ]
    assert under("settings.pace", values) == {
        "status": "current",
        "scope": ["managed"],
        "values": ["slow", "fast"],
        "default": "slow",
    }
    assert values["settings.sandbox.members"] == ["excludedCommands", "net"]
    assert "settings.box.members" not in values


def test_a_removed_key_may_have_lost_its_bullets():
    values = reference(
        section("glow"), "### `gone`\n\n> [!WARNING]\n>\n> Removed in v1.2.3, with its tool.\n"
    )
    assert under("settings.gone", values) == {"status": "removed", "removed_in": "1.2.3"}


def test_a_repository_may_still_turn_a_key_off():
    values = reference(
        section("glow", "`User or managed`. A `false` in a repository file still turns it off.")
    )
    assert values["settings.glow.value_scopes"] == {"false": EVERY_FILE}


def test_the_index_alone_may_say_that_a_key_is_deprecated():
    values = reference(section("old"), index=["`old` | Deprecated; use `glow` for the light | Any file"])
    assert (values["settings.old.status"], values["settings.old.replacement"]) == ("deprecated", "glow")


def test_an_index_without_sections_still_gives_scopes():
    assert reference(index=["`glow` | Turn the light on | Managed"])["settings.glow.scope"] == ["managed"]
