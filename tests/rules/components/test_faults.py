"""One mistake gives one finding, on its line, and correct config gives none."""

import json

import pytest

from tests.checking import findings_in
from verifier.rules.components.examples import agent, json_file, marketplace, plugin, server, skill

URL = "https://tickets.example.com/mcp"
IN_PLUGIN = "agents/reviewer.md"
DESCRIBED = "---\ndescription: Drafts notes\n---\nDraft them.\n"
HOOKS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "date"}]}]}}
OPTION = {"type": "string", "title": "Token", "description": "An API token"}
GOPLS = {"command": "gopls", "extensionToLanguage": {".go": "go"}}


def rule_file(fields):
    return {".claude/rules/api.md": f"---\n{fields}\n---\nValidate input.\n"}


def command(fields, path=".claude/commands/ship.md"):
    return {path: f"---\ndescription: Ships it\n{fields}\n---\nShip $ARGUMENTS.\n"}


def style(fields):
    return {".claude/output-styles/terse.md": f"---\nname: Terse\n{fields}\n---\nBe brief.\n"}


def readme(introduction, language, content):
    text = content if isinstance(content, str) else json.dumps(content, indent=2)
    return {"README.md": f"# Setup\n\n{introduction}\n\n```{language}\n{text}\n```\n"}


def remote(**source):
    return marketplace({"source": source})


SERVERS = {"mcpServers": {"tickets": {"command": "tickets"}}}

# Each case: the files, and text on the line that the finding must point at.
FAULTS = {
    "component-field-unknown": [
        (skill("allowedTools: Read"), "allowedTools"),
        (skill("tools: Read, Grep"), "tools"),
        (skill("when-to-use: Before a release"), "when-to-use"),
        (skill("disable_model_invocation: true"), "disable_"),
        (skill("user-invokable: false"), "invokable"),
        (skill("permissionMode: plan"), "permissionMode"),
        (skill("isolation: worktree"), "isolation"),
        (skill("maxTurns: 4"), "maxTurns"),
        (command("argument_hint: '[tag]'"), "argument_hint"),
        (agent("disallowed-tools: Write"), "disallowed"),
        (agent("permission_mode: plan"), "permission_mode"),
        (agent("max-turns: 3"), "max-turns"),
        (agent("tool: Read"), "tool:"),
        (agent("disable-model-invocation: true"), "disable"),
        (agent("context: fork"), "context"),
        ({".claude/agents/a.md": "---\nname: a\ndescripton: Reviews\n---\nGo.\n"}, "descripton"),
        (rule_file('globs: "*.ts"\nalwaysApply: false'), "globs"),
        (rule_file("path: src/**"), "path:"),
        (rule_file("applyTo: src/**"), "applyTo"),
        (style("keepCodingInstructions: true"), "keepCoding"),
        (plugin(mcp_servers={}), "mcp_servers"),
        (plugin(**{"output-styles": "./styles"}), "output-styles"),
        (plugin(userConfig={"token": OPTION | {"secret": True}}), "secret"),
        (server(transport="http", url=URL), "transport"),
        (server(type="http", serverUrl=URL), "serverUrl"),
        (remote(source="github", repo="acme/tools", branch="main"), "branch"),
        (remote(source="github", repo="acme/tools", path="tools"), '"path"'),
        (agent("model: sonnet\nallowed-tools: Read", path="templates/agents/a.md"), "allowed"),
        (agent("allowed-tools: Read", path="dot_claude/agents/a.md"), "allowed"),
        (skill("user_invocable: false", folder="library/notes"), "user_inv"),
        (
            readme("Save as `.claude/agents/a.md`:", "markdown", "---\nname: a\nallowed-tools: Read\n---"),
            "allowed",
        ),
        (plugin(agents=["./team/a.md"]) | agent("allowedTools: Read", path="team/a.md"), "allowedTools"),
    ],
    "component-field-missing": [
        (plugin() | json_file(".lsp.json", {"lspServers": {"go": GOPLS}}), "lspServers"),
        ({".claude/agents/a.md": "---\ndescription: Reviews\ntools: Read\n---\nGo.\n"}, "description"),
        ({".claude/agents/a.md": "---\nname: a\ndescription:\n---\nGo.\n"}, "name"),
        (json_file(".claude-plugin/plugin.json", {"version": "1.0.0"}), "{"),
        (plugin(userConfig={"token": {"type": "string", "description": "A token"}}), "token"),
        (plugin() | json_file(".lsp.json", {"go": {"command": "gopls"}}), '"go"'),
        (plugin() | json_file("monitors/monitors.json", [{"name": "log", "command": "date"}]), "{"),
        (marketplace(owner={"email": "a@example.com"}), "owner"),
        (remote(source="git-subdir", url="acme/tools"), "source"),
        (remote(source="github", url="https://github.com/acme/tools"), "source"),
    ],
    "component-field-type": [
        (plugin(keywords="deploy"), "keywords"),
        (plugin(repository={"type": "git", "url": URL}), "repository"),
        (plugin(version=1), "version"),
        (readme("In `.claude-plugin/plugin.json`:", "json", {"name": "a", "author": "Ada"}), "author"),
        (readme("A Claude catalogue:", "json", {"name": "a", "owner": "Ada", "plugins": []}), "owner"),
        (plugin(dependencies={"vault": "^1"}), "dependencies"),
        (plugin(defaultEnabled="false"), "defaultEnabled"),
        (plugin(experimental=["themes"]), "experimental"),
        (marketplace(owner="Acme"), "owner"),
        (marketplace({"strict": "false"}), "strict"),
        (skill("user-invocable: never"), "never"),
        (skill("metadata: internal"), "metadata"),
        (agent("maxTurns: unlimited"), "maxTurns"),
        (agent("mcpServers:\n  tickets:\n    command: tickets"), "mcpServers"),
        (server(command="npx", args="-y tickets"), "args"),
        (server(command=["npx", "tickets"]), "command"),
        (server(command="tickets", timeout="60s"), "timeout"),
    ],
    "component-field-value": [
        (remote(source="command", command="where", mode="mount"), "mount"),
        (agent("permissionMode: accept-edits"), "accept"),
        (agent("memory: global"), "global"),
        (agent("memory: true"), "memory"),
        (agent("isolation: container"), "container"),
        (skill("effort: maximum"), "maximum"),
        (skill("shell: zsh"), "zsh"),
        (skill("context: subagent\nagent: Explore"), "subagent"),
        (server(type="streamableHttp", url=URL), "streamable"),
        (server(type="local", command="tickets"), "local"),
        (plugin(userConfig={"port": OPTION | {"type": "integer"}}), "integer"),
    ],
    "component-field-ignored": [
        (plugin() | agent("permissionMode: plan", path=IN_PLUGIN), "permissionMode"),
        (
            marketplace({"source": "./p"}) | agent("permissionMode: plan", path="p/agents/a.md"),
            "permissionMode",
        ),
        (plugin() | agent(f"hooks: {json.dumps(HOOKS['hooks'])}", path=IN_PLUGIN), "hooks"),
        (skill("agent: Explore"), "agent"),
        (skill("background: true"), "background"),
        (command("paths: src/**"), "paths"),
        (command("name: deploy"), "name"),
        (style("force-for-plugin: true"), "force"),
        (agent("memory: user") | json_file(".claude/settings.json", {"autoMemoryEnabled": False}), "memory"),
    ],
    "front-matter-unparsed": [
        (
            {".claude/agents/a.md": "---\nname: a\ndescription: Examples:\n<example>\nuser: hi\n---\n"},
            "<example>",
        ),
        ({".claude/skills/a/SKILL.md": '---\ndescription: "Drafts "release" notes"\n---\n'}, "description"),
        ({".claude/skills/a/SKILL.md": '---\nname: a\ndescription: "Drafts notes\n---\n'}, "description"),
        ({".claude/skills/a/SKILL.md": "---\nname: a\n description: Drafts\n---\n"}, "description"),
        (rule_file("paths:\n  - *.ts"), "*.ts"),
    ],
    "front-matter-misplaced": [
        ({".claude/skills/a/SKILL.md": "\n" + DESCRIBED}, "---"),
        ({".claude/agents/a.md": "# Reviewer\n\n---\nname: a\ndescription: Reviews\n---\n"}, "---"),
        ({".claude/agents/a.md": "---\nname: a\ndescription: Reviews\n\nGo.\n"}, "---"),
        ({".claude/agents/a.md": "name: a\ndescription: Reviews\n---\nGo.\n"}, "name"),
    ],
    "agent-name-invalid": [(agent(name="-reviewer"), "name")],
    "component-tool-unknown": [
        (agent("tools: Read, Grpe"), "Grpe"),
        (agent("tools: all"), "all"),
        (agent("tools: All tools"), "All"),
        (agent("tools:\n  - Read\n  - MultiEdit"), "MultiEdit"),
        (agent("disallowedTools: write"), "write"),
        (agent("tools: Read, mcp_tickets_search"), "mcp_"),
        (skill("allowed-tools: bash(git log *)"), "bash"),
    ],
    "component-tool-malformed": [
        (skill("allowed-tools: Bash (git log *)"), "Bash"),
        (agent("tools:\n  write: false"), "tools"),
    ],
    "component-tool-ineffective": [
        (agent("tools: Read, Write\ndisallowedTools: Write"), "tools"),
        (agent("tools: Read, mcp__*"), "mcp__"),
        (agent("tools: Read, ExitPlanMode"), "ExitPlanMode"),
        (agent("disallowedTools: Bash(git push *)"), "Bash"),
        (
            plugin() | server(command="t") | skill("allowed-tools: mcp__tickets__find", folder="skills/a"),
            "mcp__",
        ),
    ],
    "component-reference-missing": [
        (agent("skills: [sql-style]"), "sql-style"),
        (skill("context: fork\nagent: explore"), "explore"),
        (skill("context: fork\nagent: auditor"), "auditor"),
        (plugin() | agent("skills:\n  - tools:absent", path=IN_PLUGIN), "absent"),
    ],
    "agent-preloads-manual-skill": [
        (
            plugin()
            | agent("skills: tools:notes", path=IN_PLUGIN)
            | skill("disable-model-invocation: yes", folder="skills/notes"),
            "skills",
        )
    ],
    "component-name-taken": [(skill() | command("", ".claude/commands/notes.md"), "---")],
    "skill-file-missing": [
        (skill(body="Run `${CLAUDE_SKILL_DIR}/scripts/draft.py`."), "draft.py"),
        (plugin() | skill(body="Run ${CLAUDE_PLUGIN_ROOT}/draft.sh", folder="skills/a"), "draft.sh"),
    ],
    "skill-variable-unexpanded": [
        (skill(body="Run $CLAUDE_PROJECT_DIR/notes.sh"), "Run"),
        (skill(body="Run $CLAUDE_SKILL_DIR/a.sh"), "a.sh"),
        (skill(body="Run ${CLAUDE_SKILL_ROOT}/a.sh"), "a.sh"),
    ],
    "skill-argument-index": [
        ({".claude/commands/a.md": "---\nargument-hint: [issue]\n---\nFix issue #$1.\n"}, "$1")
    ],
    "import-missing": [
        ({"CLAUDE.md": "# Notes\n\nSee @docs/style.md.\n"}, "@docs"),
        ({"CLAUDE.md": "- @docs/*.md\n", "docs/a.md": ""}, "@docs"),
        ({"CLAUDE.md": "@docs/\n", "docs/a.md": ""}, "@docs"),
        ({"CLAUDE.md": "@AGENTS.md\n"}, "@AGENTS"),
        ({"CLAUDE.md": "@src/old.py\n", "src/new.py": ""}, "@src"),
        ({"api/CLAUDE.md": "@README.md\n", "README.md": ""}, "@README"),
    ],
    "plugin-path-invalid": [
        (plugin(skills=[{"path": "./notes"}]), "{"),
        (plugin("p/", skills="../shared") | skill(folder="shared/a"), "shared"),
        (plugin(commands=["./commands/absent.md"]), "absent"),
        (plugin(mcpServers="${CLAUDE_PLUGIN_ROOT}/servers.json"), "servers.json"),
        (plugin(commands=".") | command("", "ship.md"), "commands"),
        (plugin(experimental={"themes": "/opt/themes"}), "themes"),
        (marketplace({"source": "./", "skills": ["./skills/absent"]}), "absent"),
    ],
    "plugin-path-kind": [
        (plugin(skills=["./extra/a/SKILL.md"]) | skill(folder="extra/a"), "SKILL.md"),
        (plugin(hooks="./hooks/hooks.json") | json_file("hooks/hooks.json", HOOKS), "hooks.json"),
    ],
    "plugin-default-folder-ignored": [
        (plugin(commands="./more") | command("", "more/a.md") | command("", "commands/b.md"), "commands")
    ],
    "plugin-name-invalid": [
        (plugin(name="@acme/tools"), "@acme"),
        (marketplace({}, name="official-claude-tools"), "official"),
        (marketplace(name="claude-code-plugins"), "claude-code"),
        (marketplace({"name": "My Tools"}), "My Tools"),
        (plugin(userConfig={"api-token": OPTION}), "api-token"),
    ],
    "plugin-option-unusable": [
        (
            plugin(userConfig={"token": OPTION})
            | server(type="http", url=URL, headersHelper="auth ${user_config.token}"),
            "headersHelper",
        )
    ],
    "skill-tool-pattern": [
        (skill("allowed-tools: Read, Write(notes/**)"), "Write"),
        (skill("allowed-tools: WebFetch(https://example.com)"), "WebFetch"),
    ],
    "marketplace-source-invalid": [
        (remote(source="url", url="acme/tools"), "acme/tools"),
        (marketplace({"source": "./a/.claude-plugin/plugin.json"}) | plugin("a/"), "plugin.json"),
        (remote(source="command", command="where", timeout=30000), "timeout"),
        (marketplace({"source": "plugins/tools"}) | plugin("plugins/tools/"), "plugins/tools"),
        (marketplace({"source": "tools"}) | plugin("tools/"), "source"),
        (marketplace({"source": "../plugins/tools"}) | plugin("plugins/tools/"), "../"),
        (marketplace({"source": "./absent"}), "absent"),
        (marketplace({"source": "./tools"}, metadata={"pluginRoot": "./p"}) | plugin("p/tools/"), "./tools"),
        (marketplace({"source": "https://github.com/acme/tools"}), "https"),
        (
            readme("Add it to your Claude marketplace.json:", "json", {"name": "a", "source": "github:a/b"}),
            "github",
        ),
        (remote(source="git", url=URL), '"git"'),
        (remote(type="github", repo="acme/tools"), "source"),
        (remote(source="github", repo="https://github.com/acme/tools"), "repo"),
        (remote(source="github", repo="acme/tools", sha="a1b2c3d"), "sha"),
        (remote(source="archive", url="http://example.com/tools.zip"), "http:"),
    ],
    "marketplace-entry-conflict": [
        (
            marketplace({"source": "./p", "strict": False, "skills": "./"})
            | plugin("p/", skills="./")
            | skill(folder="p"),
            "strict",
        )
    ],
    "marketplace-name-clash": [(marketplace({}, renames={"old": "absent"}), "absent")],
    "mcp-servers-key": [
        (json_file(".mcp.json", {"tickets": {"command": "tickets"}}), "tickets"),
        (json_file(".mcp.json", {"mcp_servers": {"a": {"command": "a"}}}), "mcp_servers"),
        (json_file(".mcp.json", {"mcpServers": [{"name": "a", "command": "a"}]}), "mcpServers"),
        (plugin() | json_file(".mcp.json", {"mcp_servers": {"a": {"command": "a"}}}), "mcp_servers"),
        (plugin() | json_file(".mcp.json", {"servers": {"a": {"command": "a"}}}), "servers"),
    ],
    "mcp-server-incomplete": [
        (server(type="http", command="tickets"), "type"),
        (server(type="stdio", url=URL), "type"),
        (server(args=["tickets"]), "tickets"),
        (plugin(mcpServers={"tickets": {"url": URL}}), "url"),
        (plugin(mcpServers="./s.json") | json_file("s.json", {"tickets": {"url": URL}}), "url"),
        (agent(f"mcpServers:\n  - tickets:\n      url: {URL}"), "url"),
        (readme("Add this to `.mcp.json`:", "json", {"mcpServers": {"a": {"url": URL}}}), "url"),
        (json_file(".mcp.json.example", {"mcpServers": {"a": {"url": URL}}}), "url"),
    ],
    "mcp-variable-unexpanded": [
        (server(type="http", url=URL, headers={"Authorization": "Bearer ${env:TOKEN}"}), "Bearer"),
        (server(command="node", args=["${workspaceFolder}/a.js"]), "workspace"),
        (server(command="node", args=["${CLAUDE_PROJECT_DIR}/a.js"]), "PROJECT_DIR"),
        (server(command="${CLAUDE_PLUGIN_ROOT}/a"), "PLUGIN_ROOT"),
    ],
    "mcp-value-ineffective": [
        (server(command="~/bin/tickets"), "~/bin"),
        (server(type="http", url="localhost:8080/mcp"), "localhost"),
        (server(command="tickets", alwaysAllow=["list"]), "alwaysAllow"),
        (server(command="tickets", env={"TOKEN": "$(pass show tickets)"}), "TOKEN"),
        (server(type="http", url=URL, oauth={"scopes": ["read"]}), "scopes"),
        (server(type="http", url=URL, oauth={"authServerMetadataUrl": "http://a.example"}), "authServer"),
        (server(command="tickets", env={"TOKEN": "abc\n"}), "TOKEN"),
        (server(command="tickets", env={"PORT": 80}), "PORT"),
        (server(command="tickets", disabled=True), "disabled"),
        (server(type="http", url=URL, env={"TOKEN": "abc"}), "env"),
        (server(type="ws", url=URL, oauth={"clientId": "abc"}), "oauth"),
    ],
    "mcp-plugin-path": [(plugin() | server(command="node", args=["${CLAUDE_PLUGIN_ROOT}/a.js"]), "a.js")],
    "file-never-read": [
        (plugin() | json_file("mcp.json", SERVERS), "{"),
        (plugin() | json_file("hooks.json", HOOKS), "{"),
        ({".claude/skills/release-notes.md": DESCRIBED}, "---"),
        ({".claude/skills/release-notes/skill.md": DESCRIBED}, "---"),
        ({".claude/skills/notes/notes.md": DESCRIBED}, "---"),
        ({".claude/skills/SKILL.md": DESCRIBED}, "---"),
        (skill(folder=".claude/skills/docs/a") | skill(folder=".claude/skills/docs/b"), "---"),
        (skill(folder=".claude/skills/Synced"), "---"),
        (skill(folder=".claude/skill/notes"), "---"),
        (agent(path=".claude/agent/a.md"), "---"),
        (agent(path=".claude/subagents/a.md"), "---"),
        ({".claude/agents/a.yaml": "name: a\ndescription: Reviews\n"}, "name"),
        (plugin() | {"skills/notes.md": DESCRIBED}, "---"),
        (plugin() | command("", ".claude-plugin/commands/changelog.md"), "---"),
        (plugin() | json_file(".claude-plugin/hooks/hooks.json", HOOKS), "{"),
        (json_file(".claude/mcp.json", {"mcpServers": {"a": {"command": "a"}}}), "{"),
        (json_file(".claude/hooks.json", HOOKS), "{"),
        (json_file(".claude/hooks/hooks.json", HOOKS), "{"),
        (json_file("plugin.json", {"name": "tools"}) | skill(folder="skills/a"), "{"),
        (json_file(".claude/config.json", {"permissions": {"deny": ["WebFetch"]}}), "{"),
        (plugin() | skill(folder=".") | skill(folder="skills/a"), "---"),
        ({"claude.md": "Use tabs.\n"}, "tabs"),
        (plugin("p/") | {"p/CLAUDE.md": "Use tabs.\n"}, "tabs"),
    ],
}

SOUND = [
    agent(path=".claude/agents-ja/a.md"),
    skill("agents: []"),
    {"kit/.codex-plugin/plugin.json": "{}"} | json_file("kit/.mcp.json", {"mcpServers": {"a": {"url": URL}}}),
    skill("metadata:\n  user-invocable: true\n  argument-hint: a tag"),
    server(command="tickets", autoApprove=[]),
    plugin() | json_file("mcp.json", SERVERS) | json_file(".cursor-plugin/plugin.json", {"name": "tools"}),
    marketplace({}, name="acme-claude-plugins"),
    remote(source="command", command="where", timeout=600, mode="link"),
    skill("version: 1.0.0\nauthor: Ada\ntags: [a]\norigin: ours\ncategory: docs\ndescription_fr: Notes"),
    skill("argument-hint: [tag] [format]\nwhen_to_use: Triggers include: a, b"),
    skill("allowed-tools: Bash(git add *) Bash(git commit:*), Read mcp__tickets__* Task Skill(notes)"),
    skill("allowed-tools: Bash(git log --format='%h (%s)' *)"),
    skill('user-invocable: "false"\ndisable-model-invocation: No\neffort: 3\ncontext: inline'),
    skill("tools: [ffmpeg, git]\nagents: [a, b]\ncontext: For the billing team"),
    skill("context: fork\nagent: general-purpose\nbackground: false\nmodel: inherit"),
    skill("context: fork\nagent: reviewer") | agent(path=".claude/agents/team/sql.md"),
    skill("context: fork\nagent: other-plugin:reviewer"),
    skill(
        body="Write `[a](absent.md)` and `KEY=!`date``.\n\n```\n[b](absent.md)\n```\n[c](https://a.io/b.md)"
    ),
    skill() | {".claude/skills/README.md": "# Skills\n", ".claude/skills/notes/more.md": DESCRIBED},
    skill() | skill(folder=".claude/skills/notes/examples/inner"),
    {".claude/skills/notes/SKILL.md": "Draft the notes.\n\n---\n\nname: as in the title\n"},
    agent("tools: Agent(worker, researcher), AskUserQuestion, Read\nbackground: true\nmaxTurns: 5"),
    agent("tools: Read, ExitPlanMode\npermissionMode: plan"),
    agent("tools: '*'\ndisallowedTools: mcp__*\npermissionMode: manual\ncolor: cyan\nmemory: project"),
    agent("skills: [code-review, other:notes]\nmcpServers:\n  - github"),
    agent("tools: Read, AskUserQuestion") | json_file(".claude/settings.json", {"agent": "reviewer"}),
    agent() | agent(path="web/.claude/agents/reviewer.md"),
    {".claude/agents/a.md": "---\nname: a\ndescription: Examples: <example>user: hi</example>\n---\n"},
    agent("mode: subagent\ntools:\n  write: false", path="agents/a.md"),
    agent("tools: [read, search]", path=".github/agents/a.md"),
    skill("tools: Read", folder=".agents/skills/a"),
    plugin() | {IN_PLUGIN: "---\ndescription: Reviews\n---\nGo.\n"},
    plugin() | agent("permissionMode: plan"),
    marketplace({}) | agent("permissionMode: plan", path=IN_PLUGIN),
    command("argument-hint: '[from] [to]'")
    | skill("argument-hint: '[file]'", "Costs $1.50.\n```\necho $1\n```"),
    plugin("templates/p/", name="<plugin name>", commands="./<folder>") | agent("color: {{color}}"),
    {".claude/commands/a.md": "---\n* Read: the *notes\nthen: go: on\n---\n"},
    skill(body="See [the site](example.com) and [its page](www.example.org/a.html)."),
    {"CLAUDE.md": "Import @acme/ui/dist/style.css and @acme/tsconfig/base.json\n"},
    command("name: ship\nallowed-tools: Bash(git *)"),
    rule_file("paths: **/*.ts\ndescription: API rules"),
    rule_file('paths:\n  - "src/**/*.{ts,tsx}"\n  - "app/[id]/**"\nglobs: "*.ts"'),
    {"CLAUDE.md": "@ada, a@b.md. Use @types/node, @a/b.js, `@a.md`, @~/.claude/a.md, @CLAUDE.local.md"},
    {
        "CLAUDE.md": "See @README.md, and\n\n```\n@absent.md\n```\n<!-- @old.md -->\n",
        "README.md": "@CLAUDE.md",
    },
    {"templates/CLAUDE.md": "@docs/architecture.md\n"},
    plugin(engines={"node": ">=18"}, category="docs", themes="./t", skills=".") | {"t/a.json": "{}"},
    plugin(skills=["./skills/docs"]) | skill(folder="skills/docs/a"),
    plugin(commands={"about": {"content": "Say what this does."}}, lspServers={"go": GOPLS}),
    plugin(commands=["./commands/", "./more/"]) | command("", "more/a.md") | command("", "commands/b.md"),
    plugin(mcpServers="https://example.com/a.mcpb") | {"CLAUDE.md": "For contributors.\n"},
    plugin() | json_file(".mcp.json", {"workspace": {"command": "a", "args": ["${CLAUDE_PROJECT_DIR}"]}}),
    plugin() | server(type="http", url=""),
    plugin(".claude/skills/tools/") | skill(folder=".claude/skills/tools/skills/a"),
    marketplace({"source": "./", "strict": False, "skills": ["./skills/x/a"]}) | skill(folder="skills/x/a"),
    marketplace({"source": "./", "strict": False}, metadata={"version": "1"}) | plugin(),
    marketplace({}, renames={"old": "tools", "gone": None}),
    server(command="sh", args=["-c", "tickets --token $TICKETS_TOKEN"], env={"A": "${A:-pa$$word}"}),
    server(command="/Applications/My Tools/tickets", timeout=600000, disabled=False, description="Ours"),
    server(type="ws", url="wss://example.com", headers={"Authorization": "Bearer ${TOKEN}"}),
    json_file(".cursor/mcp.json", {"mcpServers": {"a": {"url": URL}}}),
    json_file("mcp.json", {"mcpServers": {"a": {"url": URL}}}),
    json_file("src/plugin.json", {"name": "panel", "author": "Ada"}),
    readme("For Cursor, add this to `.cursor/mcp.json`:", "json", {"mcpServers": {"a": {"url": URL}}}),
    readme("Wrong, in `.mcp.json`:", "json", {"mcpServers": {"a": {"url": URL}}}),
    readme(
        "In `.claude-plugin/plugin.json`:", "json", '{"name": "<a name>", "author": ..., "skills": "..."}'
    ),
    readme("In `.claude/agents/a.md`:", "yaml", "---\ncolor: red|blue\ntools: <tools>\nmaxTurns: [n]\n---"),
    readme("A post:", "yaml", "---\ntitle: Notes\ntools: Read\neffort: 2 days\n---"),
]


def alarms(files, **options):
    return [finding for finding in findings_in(files, **options) if finding.severity != "note"]


@pytest.mark.parametrize(
    ("rule", "files", "text"), [(rule, *case) for rule in FAULTS for case in FAULTS[rule]]
)
def test_one_mistake_gives_one_finding_on_its_line(rule, files, text):
    found = alarms(files)
    assert [finding.rule for finding in found] == [rule]
    assert text in found[0].excerpt
    assert found[0].evidence.url


@pytest.mark.parametrize("files", SOUND)
def test_sound_config_raises_no_alarm(files):
    assert [finding.message for finding in alarms(files)] == []


def test_config_that_only_looks_like_claude_codes_is_never_an_error():
    loaded, template = (
        agent("model: opus\nmemory: all", path=f"{top}/agents/a.md") for top in (".claude", "x")
    )
    assert [finding.severity for finding in alarms(loaded) + alarms(template)] == ["error", "warning"]


@pytest.mark.parametrize(
    ("files", "since"),
    [
        (skill("disable-model-invocation: yes"), "2.1.218"),
        (agent("permissionMode: manual"), "2.1.200"),
        (plugin(defaultEnabled=False), "2.1.154"),
        (plugin(skills="."), "2.1.221"),
        (remote(source="archive", url=URL), "2.1.224"),
        (server(command="a", alwaysLoad=True), "2.1.121"),
    ],
)
def test_the_target_must_have_a_field_or_value(files, since):
    [found] = alarms(files, target="2.1.100")
    assert (found.rule, since in found.message) == ("component-too-new", True)
    assert alarms(files, target=since) == []
