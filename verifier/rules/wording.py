"""Phrases that rules on different subjects share."""


def article(type_name: str) -> str:
    return type_name if type_name == "null" else f"{'an' if type_name[0] in 'aeiou' else 'a'} {type_name}"
