"""Small repositories for the rules' `bad` and `good` examples."""

import json

from verifier.rules.rule import Files


def skill(fields: str = "", body: str = "Draft the notes.", folder: str = ".claude/skills/notes") -> Files:
    return {f"{folder}/SKILL.md": _definition("description: Drafts release notes", fields, body)}


def agent(fields: str = "", name: str = "reviewer", path: str = ".claude/agents/reviewer.md") -> Files:
    return {path: _definition(f"name: {name}\ndescription: Reviews changes", fields, "Review the diff.")}


def _definition(opening: str, fields: str, body: str) -> str:
    return "\n".join(filter(None, ["---", opening, fields, "---", body])) + "\n"


def plugin(folder: str = "", /, **fields: object) -> Files:
    return json_file(f"{folder}.claude-plugin/plugin.json", {"name": "tools", **fields})


def marketplace(*entries: dict[str, object], **fields: object) -> Files:
    listed = [{"name": "tools", "source": {"source": "npm", "package": "tools"}} | entry for entry in entries]
    content = {"name": "acme", "owner": {"name": "Acme"}, "plugins": listed, **fields}
    return json_file(".claude-plugin/marketplace.json", content)


def server(name: str = "tickets", /, **fields: object) -> Files:
    return json_file(".mcp.json", {"mcpServers": {name: fields}})


def json_file(path: str, content: object) -> Files:
    return {path: json.dumps(content, indent=2) + "\n"}
