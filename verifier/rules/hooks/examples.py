"""Small repositories for the rules' examples."""

import json

from verifier.rules.rule import Files


def command(**fields: object) -> dict[str, object]:
    return {"type": "command", "command": "make lint", **fields}


def when(condition: str) -> dict[str, object]:
    return {**command(), "if": condition}


def settings(hooks: object, **beside: object) -> Files:
    return {".claude/settings.json": json.dumps({"hooks": hooks, **beside}, indent=2) + "\n"}


def hook(event: str, matcher: str | None, *handlers: object) -> dict[str, object]:
    filtered = {} if matcher is None else {"matcher": matcher}
    return {event: [{**filtered, "hooks": list(handlers or [command()])}]}


def project(event: str, matcher: str | None, *handlers: object) -> Files:
    return settings(hook(event, matcher, *handlers))


def plugin(event: str, matcher: str | None, *handlers: object) -> Files:
    return {
        ".claude-plugin/plugin.json": '{"name": "kiln"}\n',
        ".mcp.json": '{"mcpServers": {"db": {"type": "http", "url": "https://db.example.com/mcp"}}}\n',
        "hooks/hooks.json": json.dumps({"hooks": hook(event, matcher, *handlers)}, indent=2) + "\n",
    }
