"""Small repositories for the rules' examples."""

from verifier.rules.hooks.examples import command, project
from verifier.rules.rule import Files


def inline(event: str, line: str, matcher: str | None = None) -> Files:
    return project(event, matcher, command(command=line))


def script(event: str, *lines: str, matcher: str | None = None) -> Files:
    files = inline(event, 'bash "${CLAUDE_PROJECT_DIR}/.claude/hooks/hook.sh"', matcher)
    return files | {".claude/hooks/hook.sh": "\n".join(["#!/usr/bin/env bash", *lines, ""])}


def guard(event: str, *refusal: str) -> Files:
    test = "if jq -r .tool_input.command | grep -q 'git push'; then"
    return script(event, test, *(f"  {line}" for line in refusal), "fi", matcher="Bash")


def printing(event: str, output: str) -> Files:
    return script(event, f"jq -n '{output}'")
