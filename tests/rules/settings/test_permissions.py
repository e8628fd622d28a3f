import pytest

from tests.rules.settings.judging import SETTINGS, fixed, found, rules_for

DEAD = {
    "malformed": [
        "deny Bash(rm",
        "deny Bash (rm *)",
        "allow  Read",
        "allow Edit|Write",
        "allow Read, Grep",
        "deny ",
        "allow Bash(git *), Bash(npm *)",
        "allow Bash(ls *) ",
        "allow git status",
        "deny Stop Task",
        "deny !Bash(git *)",
        "allow Bash(git *)|Bash(gh *)",
        "deny *.env/x",
        "allow Bash[git *]",
    ],
    "unknown-tool": [
        "deny bash(rm *)",
        "allow Shell(ls)",
        "allow mcp_github_list",
        "allow mcp:github",
        "allow LS",
        "deny Delete",
        "allow mcp__plugin:kiln:db__query",
        "allow git",
        "ask Webfetch",
    ],
    "tool-pattern": ["allow *", "allow mcp__*", "allow B*", "allow mcp__*__list", "deny mcp__db__.*"],
    "never-consulted": [
        "deny Write(.env)",
        "allow MultiEdit(src/**)",
        "deny Glob(secrets/**)",
        "deny Bash(command:rm *)",
        "ask Read(file_path:.env)",
        "deny WebFetch(url:https://example.com)",
        "allow Agent(model:haiku)",
        "allow Bash(run_in_background:true)",
        "allow Write(**)",
        "deny Grep(secrets/**)",
    ],
    "wrong-specifier": [
        "allow WebFetch(example.com)",
        "allow WebFetch(domain:https://example.com)",
        "allow TodoWrite(x)",
        "deny WebFetch(domain:example.com/admin)",
        "deny WebSearch(news)",
        "allow mcp__db__query(select *)",
        "allow WebFetch(domain:a.com,b.com)",
        "deny Agent(explore)",
        "deny WebFetch(domain:)",
        "deny Agent(model:opus,isolation:worktree)",
        "deny WebFetch(https://example.com)",
        "allow WebSearch(domain:example.com)",
    ],
    "path-anchor": [
        "deny Read(/Users/me/.ssh/**)",
        "allow Edit(/tmp/**)",
        "deny Read($HOME/.aws/**)",
        r"deny Read(C:\secrets\**)",
        "allow Edit(${CLAUDE_PROJECT_DIR}/src/**)",
    ],
    "path-pattern": [
        "deny Read(*.{pem,key})",
        "deny Edit(a.ts|b.ts)",
        r"deny Read(.*\.env)",
        "allow Read(src:*)",
        "deny Read(.env, .env.local)",
        r"deny Read(.\secrets\**)",
    ],
    "command-pattern": [
        "deny Bash(git:* push)",
        "deny Bash(curl * | sh)",
        "allow Bash(cd * && make *)",
        "deny Bash(sudo)",
        "allow Bash(npm (ci|test))",
        "allow Bash(git add *, git commit *)",
        "deny Bash(rm -rf)",
        "allow Bash(watch *)",
        "deny PowerShell(^Remove)",
        "deny Bash(curl:*evil*)",
        "allow Bash(:*)",
        "allow Bash(!rm *)",
    ],
    "undeniable": ["ask EndConversation"],
}
SOUND = [
    "allow Bash(npm run test:*)",
    "allow Bash(npm run test:* --watch)",
    "allow Bash(timeout:*)",
    "deny *",
    "allow Bash(command:*)",
    "allow Bash(grep -E 'a|b' *)",
    "allow Bash(echo $(date))",
    "deny mcp__*",
    "deny Bash(:(){ :|:& };:)",
    "allow Write(*)",
    "deny Write",
    "deny Task(Explore)",
    "allow Cd(~/code/**)",
    "deny Agent(isolation:*)",
    "allow Agent(tools:reviewer)",
    "allow Skill(tools:deploy *)",
    "deny Bash(env)",
    "allow mcp__db__get_*",
    "allow mcp__my-db",
    "deny mcp__db__query(table:users)",
    "allow Edit(/src/**)",
    "deny Read(//etc/**)",
    "deny Read(~/.ssh/**)",
    "allow WebFetch(domain:*.example.com)",
    "allow WebFetch(*)",
    "allow Edit(./Finance (2024)/**)",
    "allow // reading",
    "allow Bash(docker run app:* --rm)",
    "allow Bash(find . -exec ls {} \\;)",
    "deny Bash(mkfs.*)",
    "allow Monitor(tail *)",
    "allow ...",
    'allow Bash(git commit -m "fix (a), Add (b)")',
    "deny Read(!sample.env)",
    "deny Write(content:secret*)",
    "deny Grep(pattern:password)",
    "allow Bash(cd app && make)",
    "allow Edit(docs/a, b.md)",
    r"allow Read(app/\[id\]/**)",
    "allow Bash(! grep -q *)",
]


def settings_with(*written):
    lists = {}
    for effect, _, rule in (each.partition(" ") for each in written):
        lists.setdefault(effect, []).append(rule)
    return {"permissions": lists}


@pytest.mark.parametrize(("fault", "written"), [(fault, each) for fault in DEAD for each in DEAD[fault]])
def test_a_dead_rule_gets_one_finding(fault, written):
    assert rules_for(settings_with(written)) == [f"permission-{fault}"]


@pytest.mark.parametrize("written", SOUND)
def test_a_sound_rule_passes(written):
    assert rules_for(settings_with(written)) == []


@pytest.mark.parametrize(
    ("winner", "loser", "is_shadowed"),
    [
        ("deny Bash", "allow Bash(ls *)", True),
        ("deny Bash(git:*)", "allow Bash(git status)", True),
        ("ask Bash(git push *)", "allow Bash(git push)", True),
        ("deny Bash(rm *)", "ask Bash(rm -i:*)", True),
        ("deny Bash(git * --force)", "allow Bash(git push --force)", True),
        ("deny mcp__*", "allow mcp__db__query", True),
        ("deny mcp__db", "allow mcp__db__*", True),
        ("deny Task", "allow Agent(Explore)", True),
        ("deny Read(./.env.*)", "allow Read(./.env.example)", True),
        ("deny Read(**/*.key)", "allow Read(test/fixture.key)", True),
        ("deny Read(./docs/**)", "allow Edit(docs/api/**)", True),
        ("deny WebFetch(domain:*.example.com)", "allow WebFetch(domain:API.example.com)", True),
        ("deny WebFetch(domain:*)", "allow WebFetch(domain:example.com)", True),
        ("deny WebFetch(domain:*.example.com)", "allow WebFetch(domain:example.com)", False),
        ("deny Bash(git *)", "allow Bash(gitk *)", False),
        ("deny Bash(git *)", "allow Bash(git*)", False),
        ("deny Bash(git * --force)", "allow Bash(git push *)", False),
        ("deny Bash(git push)", "allow Bash(git push *)", False),
        ("deny Bash(rm *)", "allow Bash", False),
        ("deny mcp__db__drop", "allow mcp__db", False),
        ("deny mcp__db__*", "allow mcp__db2__query", False),
        ("deny Read(*.env)", "allow Read(~/app.env)", False),
        ("deny Edit(src/*)", "allow Edit(src/**)", False),
        ("ask Read(docs/**)", "allow Edit(docs/**)", False),
    ],
)
def test_a_rule_is_shadowed_only_when_wholly_covered(winner, loser, is_shadowed):
    assert rules_for(settings_with(winner, loser)) == ["permission-shadowed"] * is_shadowed


def test_a_long_saved_command_is_not_judged_by_half_its_quotes():
    assert rules_for(settings_with('allow Bash(git commit -m "' + "one; * two " * 200 + '")')) == []


def test_a_negation_may_reopen_a_path():
    assert rules_for(settings_with("deny Read(*.env)", "deny Read(!a.env)", "allow Read(a.env)")) == []


def test_a_local_rule_is_shadowed_by_the_projects():
    files = {
        SETTINGS: settings_with("deny Bash(aws *)"),
        ".claude/settings.local.json": settings_with("allow Bash(aws s3 ls)"),
    }
    assert [(each.rule, each.path) for each in found(files)] == [
        ("permission-shadowed", ".claude/settings.local.json")
    ]


def test_a_folder_of_the_project_is_not_taken_for_the_systems():
    assert found({SETTINGS: settings_with("allow Edit(/tmp/**)"), ".gitignore": "/tmp/\n"}) == []


def test_shadowing_is_found_among_thousands_of_rules():
    many = [f"{effect} Bash({effect}{number} *)" for effect in ("allow", "deny") for number in range(2000)]
    assert rules_for(settings_with(*many, "allow Bash(deny1999 x)")) == ["permission-shadowed"]


@pytest.mark.parametrize(
    ("effect", "written", "meant"),
    [
        ("deny", "Write(.env)", "Edit(.env)"),
        ("allow", "Write(src/**)", "Edit(src/**)"),
        ("deny", "Read(/etc/**)", "Read(//etc/**)"),
        ("allow", "bash(ls *)", "Bash(ls *)"),
        ("ask", "Bash (rm *)", "Bash(rm *)"),
        ("allow", "WebFetch(https://example.com/*)", "WebFetch(domain:example.com)"),
    ],
)
def test_a_fix_keeps_the_layout_and_is_held_back_where_it_allows_more(effect, written, meant):
    layout = '{ "permissions":\t{"%s": [ "%s" ]} }'
    assert fixed(layout % (effect, written)) == (layout % (effect, meant), effect == "allow")
    assert rules_for(layout % (effect, meant)) == []


def test_no_fix_drops_the_path_of_a_url():
    text = '{"permissions": {"allow": ["WebFetch(https://example.com/docs/*)"]}}'
    assert fixed(text) == (text, False)


@pytest.mark.parametrize(
    ("written", "severity"),
    [
        (["allow LS"], "note"),
        (["allow MultiEdit"], "note"),
        (["ask Edit", "ask MultiEdit"], "note"),
        (["deny MultiEdit"], "warning"),
        (["allow SlashCommand(/review)"], "warning"),
        (["allow Fetch"], "warning"),
    ],
)
def test_a_former_tool_is_a_note_where_its_rule_can_simply_go(written, severity):
    assert [each.severity for each in found({SETTINGS: settings_with(*written)})] == [severity]


@pytest.mark.parametrize(
    ("written", "is_misnamed"),
    [
        (settings_with("deny mcp__team_db"), True),
        (settings_with("allow mcp__Team-DB__*"), True),
        ({"disabledMcpjsonServers": ["team_db"]}, True),
        (settings_with("allow mcp__team-db", "allow mcp__team_db"), False),
        (settings_with("allow mcp__wiki__read", "allow mcp__my_docs__read"), False),
        ({"enabledMcpjsonServers": ["team-db", "my.docs", "wiki"]}, False),
    ],
)
def test_a_server_is_named_as_in_the_projects_own_file(written, is_misnamed):
    servers = {"mcpServers": {name: {"command": "serve"} for name in ("team-db", "my.docs")}}
    rules = [each.rule for each in found({SETTINGS: written, ".mcp.json": servers})]
    assert rules == ["setting-mcp-name"] * is_misnamed
