"""A small docs site in our own words, which the real extractors read.

    site = FakeSite()
    site.events.append("BeforeLunch")
    site.release("2.1.201", "Added the `BeforeLunch` hook event")
    with site.served():  # on loopback; `site.mocked()` does the same through respx
        verifier("fetch")

Both set VERIFIER_DOCS_URL, and serve the site as it is at the moment of each request.
"""

import datetime
import threading
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
import respx

MOCKED_URL = "https://docs.example/docs"


def table(headers, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [headers, ["-"] * len(headers), *rows])


def page(title, *blocks):
    return "\n\n".join([f"# {title}", *blocks]) + "\n"


class FakeSite:
    def __init__(self):
        self.events = ["PreToolUse", "PostToolUse", "Notification", "SessionStart", "Stop", "SubagentStop"]
        self.handler_types = ["command", "http", "prompt"]
        self.env = {
            "ANTHROPIC_API_KEY": "The key that pays for requests",
            "BASH_DEFAULT_TIMEOUT_MS": "How long a command may take (default: 120000)",
            "DISABLE_TELEMETRY": "Set to `1` to send no usage figures",
            "MAX_THINKING_TOKENS": "A ceiling on thinking",
            "MCP_TIMEOUT": "How long a server may take to start",
        }
        self.settings = {
            "apiKeyHelper": "A script that prints a key",
            "cleanupPeriodDays": "How many days a transcript is kept (default: 30)",
            "env": "Variables for every session",
            "hooks": "Commands to run at set moments",
            "model": "The model to start with",
            "permissions": "What may run without asking",
            "permissions.allow": "Rules that need no approval",
            "permissions.deny": "Rules that are always refused",
        }
        self.tools = ["Bash", "Edit", "Glob", "Grep", "Read", "WebFetch", "Write"]
        self.aliases = {"sonnet": "Sonnet 4.6", "opus": "Opus 4.8", "haiku": "Haiku 4.5"}
        self.releases = [  # newest first
            ("2.1.200", datetime.date(2026, 7, 3), ["Fixed a flicker in the status bar"]),
            ("2.1.141", datetime.date(2026, 5, 13), ["Added `MCP_TIMEOUT` environment variable"]),
            ("2.1.100", datetime.date(2026, 4, 10), ["Fixed a crash on start"]),
        ]
        self.extra = {}  # slug: Markdown, for more pages or in place of one; None takes a page away
        self.unlisted = set()  # slugs that are served, but left out of llms.txt
        self.responses = {}  # slug or "llms.txt": an httpx.Response, or a function that gives one or None
        self.headers = {}  # on every ordinary response, such as {"Age": "2592000"}
        self.down = False  # 503 for everything
        self.hits = Counter()  # by path below the root: "en/hooks.md"
        self.url = MOCKED_URL

    def release(self, version, *entries, date=None):
        date = date or self.releases[0][1] + datetime.timedelta(days=1)
        self.releases.insert(0, (version, date, list(entries) or ["Fixed small things"]))

    def pages(self):
        """Markdown by slug."""
        pages = {
            "overview": page("Overview", "A coding agent for the terminal. Start with [hooks](/en/hooks)."),
            "hooks": self._hooks(),
            "env-vars": _listing("Environment variables", "Variable", self.env),
            "settings": _listing("Settings", "Key", self.settings),
            "tools-reference": _listing("Tools", "Tool", dict.fromkeys(self.tools, "Comes built in")),
            "model-config": self._models(),
            "changelog": self._changelog(),
        }
        return {slug: text for slug, text in (pages | self.extra).items() if text is not None}

    def _hooks(self):
        types = ", ".join(f'`"{name}"`' for name in self.handler_types)
        matched = [
            ["`PreToolUse`, `PostToolUse`", "the tool's name", "`Bash`, `Edit\\|Write`"],
            ["`SessionStart`", "how it began", "`startup`, `resume`"],
            ["`SubagentStop`", "the agent's type", "`Explore`"],
            ["`Stop`", "no matcher", "always fires"],
        ]
        return page(
            "Hooks reference",
            "A hook runs your code at a set moment.",
            "## Events",
            table(["Event", "Moment"], [[f"`{name}`", "At its moment"] for name in self.events]),
            "## Matchers",
            "A matcher made of letters, digits, `_`, `-`, spaces, `,` and `|` is compared as it stands. "
            "Exact names can be separated by `|` or `,`. Any other `matcher` is a regular expression.",
            table(["Event", "Compared with", "Examples"], matched),
            "## Fields of every handler",
            table(
                ["Field", "Required", "Meaning"],
                [["`type`", "yes", f"One of {types}"], ["`timeout`", "no", "Seconds: 600 for `command`"]],
            ),
            "## Fields of a command handler",
            table(["Field", "Required", "Meaning"], [["`command`", "yes", "The line that a shell runs"]]),
            "## Limits",
            "A hook that outlives its timeout is stopped, and the session carries on.",
        )

    def _models(self):
        rows = [[f"**`{alias}`**", f"Stands for {model}"] for alias, model in self.aliases.items()]
        return page("Model configuration", "## Aliases", table(["Alias", "Meaning"], rows))

    def _changelog(self):
        releases = (
            f"**{version}**\n\n{date:%B} {date.day}, {date.year}\n\n" + "\n".join(f"* {e}" for e in entries)
            for version, date, entries in self.releases
        )
        return page("Changelog", *releases)

    def index(self):
        listed = {slug: text for slug, text in self.pages().items() if slug not in self.unlisted}
        titles = {slug: text.partition("\n")[0].lstrip("# ") for slug, text in listed.items()}
        return page("Docs", "\n".join(f"- [{titles[slug]}]({self.url}/en/{slug}.md)" for slug in listed))

    def respond(self, path):
        path = path.removeprefix("/docs/")
        self.hits[path] += 1
        slug = path.removeprefix("en/").removesuffix(".md")
        special = self.responses.get(slug)
        if special := special() if callable(special) else special:
            return special
        if self.down:
            return httpx.Response(503)
        text = (
            self.index() if path == "llms.txt" else self.pages().get(slug) if path.endswith(".md") else None
        )
        return httpx.Response(404) if text is None else httpx.Response(200, text=text, headers=self.headers)

    @contextmanager
    def mocked(self, url=MOCKED_URL):
        def answer(request):
            response = self.respond(request.url.path)
            return httpx.Response(response.status_code, headers=response.headers, stream=response.stream)

        with respx.mock(assert_all_called=False) as router, self._at(url):
            router.get(url__startswith=url).mock(side_effect=answer)
            yield self

    @contextmanager
    def served(self):
        with _Server(("127.0.0.1", 0), _Handler) as server:
            server.site = self
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            try:
                with self._at(f"http://127.0.0.1:{server.server_port}/docs"):
                    yield self
            finally:
                server.shutdown()

    @contextmanager
    def _at(self, url):
        self.url = url
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("VERIFIER_DOCS_URL", url)
            yield


def _listing(title, column, described):
    return page(title, table([column, "Meaning"], [[f"`{name}`", text] for name, text in described.items()]))


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """A client that gives up on a response, or is killed, is part of some tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        response = self.server.site.respond(self.path)
        self.send_response(response.status_code)
        for name, value in response.headers.items():
            if name != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        for chunk in response.stream:
            self.wfile.write(chunk)

    def log_message(self, *_):
        pass
