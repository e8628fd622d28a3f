"""Small inputs that tests of the engine, the reports and the commands share."""

import json

SETTINGS = ".claude/settings.json"


def hooks(matcher="Bash", event="PreToolUse", command="true"):
    group = {"matcher": matcher, "hooks": [{"type": "command", "command": command}]}
    return json.dumps({"hooks": {event: [group]}}, indent=2, ensure_ascii=False) + "\n"


def guide(config, above=""):
    return f"# Hooks\n\n{above}```json\n{config}```\n"


GOOD = hooks()
DEAD_MATCHER = hooks("Write(*.ts)")
