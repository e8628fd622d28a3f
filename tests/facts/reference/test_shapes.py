import pytest
from hypothesis import given
from hypothesis import strategies as st

from verifier.facts.families.reference.shapes import shape, spelled_out


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("Boolean", "boolean"),
        ("Boolean; only the JSON Boolean `true` counts", "boolean"),
        ("integer, in seconds, at least `5`", "number"),
        ('number of rows, or `"auto"`', "number or string"),
        ("string, one id, or array of strings, several ids", "string or array"),
        ("string or array of strings", "string or array"),
        ("array of strings, or a single string", "array or string"),
        ("string, a name, or `null`", "string or null"),
        ('`true` for all, or an array of some, from `"a"`, `"b"`, and `"c"`', "boolean or array"),
        ("object with `a` and `b` strings, or `false` to drop both. That needs v9.0.0", "object or boolean"),
        ('object with `a` (`"x"`, `"y"`, or `"z"`)', "object"),
        ("object mapping a name to a string, number, or array", "object"),
        ("array of strings or objects", "array"),
        ("whatever you like", None),
    ],
)
def test_types(phrase, expected):
    assert dict(shape(phrase)).get("type") == expected


@pytest.mark.parametrize(
    ("phrase", "bullets", "expected"),
    [
        ("string, one of:", ['`"a"`: first', '`"b"`: second: really'], ["a", "b"]),
        ('string, one of `"a"`, `"b"`, or `"c"`, which stops it', [], ["a", "b", "c"]),
        ('string, one of `"a"` or `"b"`. A `"b"` lifts the cap', [], ["a", "b"]),
        ('string, `"a"` or `"b"`', [], ["a", "b"]),
        ('the string `"off"`', [], ["off"]),
        ("string, one of:", ['`"a"`: first', 'A pattern such as `"x"`: your own'], None),
        ("string, one of:", ['`"a"`: first', "Any path: your own"], None),
        ("string, one of:", ['`"a"`: first', '`"mine:<name>"`: your own'], None),
        ("string, one of:", [], None),
        ('string, one of `"a"`, `"b"`, or a full id', [], None),
        ('string, one of `"a"` or `"b"`. Any other word names a file', [], None),
        ('string, `"a"`; the app also accepts `"b"`', [], None),
        ('string, a language such as `"a"` or `"b"`', [], None),
    ],
)
def test_only_a_closed_set_gives_values(phrase, bullets, expected):
    assert dict(shape(spelled_out(phrase, bullets))).get("values") == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("object with `a`, and optional `b`", ["a"]),
        ("array of objects, each with required `a` and `b` and optional `c`. `PATH` is not read", ["a", "b"]),
        ("array of rows, each with a required `a` and optional `b`", ["a"]),
        ('object with `type` set to `"run"` and a `command` string', ["type", "command"]),
        ("object with `a`, `b`, and `c`", None),
        ("object with `a`, `b`, and `c` fields, each optional", None),
        ("object with `a` (optional), `b`, and an optional `c`", None),
        ("object with an optional `a` and an optional `b` map", None),
        ("object with `a` or `b`, and an optional `c`", None),
        ("array of objects, each with exactly one key. Use `a`, a string; or `b`, a list", None),
    ],
)
def test_a_member_is_required_only_where_the_wording_says_so(phrase, expected):
    found = dict(shape(phrase))
    assert found["members"]
    assert found.get("required") == expected


def test_members_have_types_and_values():
    phrase = "object with `a` and `b` arrays, a `c` Boolean, "
    phrase += '`d` (`"x"` or `"y"`), and `e` (`"x"`, `"y"`, or a path)'
    assert dict(shape(phrase)) == {
        "type": "object",
        "members": ["a", "b", "c", "d", "e"],
        "a.type": "array",
        "b.type": "array",
        "c.type": "boolean",
        "d.type": "string",
        "d.values": ["x", "y"],
    }


def test_a_map_describes_its_values_and_has_no_members():
    phrase = spelled_out(
        "object mapping a name to an object with any of these fields:", ["`a`: this", "[`b`](#b): that"]
    )
    assert dict(shape(phrase)) == {"type": "object", "*.type": "object", "*.members": ["a", "b"]}


def test_an_array_may_have_a_closed_set_of_elements():
    phrase = spelled_out("array of strings, each one of:", ['`"a"`: this', '`"b"`: that'])
    assert dict(shape(phrase)) == {"type": "array", "*.values": ["a", "b"], "*.type": "string"}


def test_a_boolean_with_a_further_value_is_wider():
    assert dict(shape(spelled_out("Boolean", ["`true`: on", '`"auto"`: sometimes']))) == {
        "type": "boolean or string"
    }


WORDS = [
    "object",
    " with ",
    "array of ",
    "string",
    ", or ",
    "`a`",
    '`"b"`',
    "one of",
    " optional ",
    "`",
    ". ",
    " mapping x to ",
]


@given(st.lists(st.sampled_from(WORDS), max_size=12))
def test_any_phrase_gives_a_consistent_shape(words):
    found = dict(shape("".join(words)))
    assert set(found.get("required", [])) <= set(found.get("members", []))
    assert "values" not in found or found["type"] == "string"


def test_a_later_sentence_may_allow_another_form():
    found = dict(shape("array of objects, each with an `a` string. An entry can instead be a string"))
    assert found == {"type": "array", "members": ["a"], "a.type": "string"}
    assert dict(shape("number of days. The key can also be a date")) == {}
