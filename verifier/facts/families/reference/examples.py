"""A setting's own examples check the shape that was read from its wording."""

import json
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from verifier.facts.model import Fact
from verifier.facts.wording import JSON_TYPES
from verifier.markdown import Block


def example_values(key: str, blocks: list[Block]) -> Iterator[Any]:
    for block in blocks:
        if block.language == "json":
            try:
                value = json.loads(block.text)
                for part in key.split("."):
                    value = value[part]
            except (ValueError, LookupError, TypeError, RecursionError):
                continue
            yield value


def widen(shape: dict[str, Fact], value: Any, path: str = "") -> None:
    """Loosens `shape` until it admits `value`."""
    found = JSON_TYPES.get(type(value), "null")
    if (types := shape.get(f"{path}type")) and found not in types.value:
        shape[f"{path}type"] = replace(types, value=f"{types.value} or {found}")
    if (values := shape.get(f"{path}values")) and value not in values.value:
        del shape[f"{path}values"]
    for element in value if isinstance(value, list) else value.values() if isinstance(value, dict) else ():
        if f"{path}*.type" in shape:
            widen(shape, element, f"{path}*.")
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict) and f"{path}members" in shape:
            _widen_members(shape, item, path)


def _widen_members(shape: dict[str, Fact], item: dict[str, Any], path: str) -> None:
    members = shape[f"{path}members"]
    shape[f"{path}members"] = replace(members, value=list(dict.fromkeys([*members.value, *item])))
    if required := shape.get(f"{path}required"):
        shape[f"{path}required"] = replace(required, value=[name for name in required.value if name in item])
    for name, member in item.items():
        widen(shape, member, f"{path}{name}.")
