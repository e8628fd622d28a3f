"""An HTTP handler's URL and headers, and the allowlists that they have to pass."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.repo.nodes import Node
from verifier.rules.hooks.examples import hook, project, settings
from verifier.rules.hooks.subjects import Handler, handlers
from verifier.rules.hooks.wording import code, is_placeholder
from verifier.rules.permission_syntax import matches_wildcards
from verifier.rules.rule import Problem, rule
from verifier.text import listed, pattern

_VARIABLE = pattern(r"\$\{?([A-Z_][A-Z0-9_]*)")
_NO_SCHEME = pattern(r"/|[a-z0-9.-]{1,253}(?::\d|/|$)")
_AUDIT = {"type": "http", "url": "https://audit.example.com", "headers": {"X-Key": "$AUDIT_KEY"}}
_LISTED_AUDIT = {**_AUDIT, "allowedEnvVars": ["AUDIT_KEY"]}


def _strings(owner: Node | None, name: str) -> list[str] | None:
    node = owner.get(name) if owner else None
    return [item.string or "" for item in node.items] if node else None


@rule(
    "hook-header-variable",
    "error",
    on=handlers,
    bad=project("Stop", None, _AUDIT),
    good=project("Stop", None, _LISTED_AUDIT),
)
def header_variable(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """An HTTP header uses a variable that is not allowed.

    Only the variables in the handler's `allowedEnvVars` are filled in, and where the settings have
    `httpHookAllowedEnvVars`, only those that it lists too. Any other becomes an empty string.
    """
    headers = handler.node.get("headers")
    if not headers or "allowedEnvVars" not in facts.names(f"hooks.handler.{handler.type}.fields"):
        return
    own = _strings(handler.node, "allowedEnvVars") or []
    outer = _strings(handler.config.owner, "httpHookAllowedEnvVars")
    for header in headers.members.values():
        used = dict.fromkeys(_VARIABLE.findall(header.string or ""))
        if missing := [name for name in used if name not in own]:
            message = (
                f"`allowedEnvVars` lacks {listed(missing)}, so the header is sent with nothing in its place"
            )
            yield Problem(
                header, message, f"add {listed(missing)} to the handler's `allowedEnvVars`", "hook-headers"
            )
        elif outer is not None and (missing := [name for name in used if name not in outer]):
            message = f"{listed(missing)} is sent empty unless other settings allow it"
            yield Problem(
                header,
                message,
                "add it to `httpHookAllowedEnvVars`",
                "hook-allowed-variables",
                severity="warning",
            )


@rule(
    "hook-url-not-allowed",
    "warning",
    on=handlers,
    bad=settings(hook("Stop", None, _LISTED_AUDIT), allowedHttpHookUrls=["https://hooks.example.com/*"]),
    good=settings(hook("Stop", None, _LISTED_AUDIT), allowedHttpHookUrls=["https://audit.example.com*"]),
)
def url_not_allowed(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """An HTTP hook's URL is not on the allowlist of its own settings file.

    Once `allowedHttpHookUrls` is defined, a handler runs only if its URL matches an entry.
    """
    url, allowed = handler.node.string_at("url"), _strings(handler.config.owner, "allowedHttpHookUrls")
    if handler.type != "http" or not url or allowed is None or is_placeholder(handler.config, url):
        return
    if not any(matches_wildcards(entry.lower(), url.lower()) for entry in allowed):
        message = (
            f"{code(url)} is not in `allowedHttpHookUrls`, so the hook runs only if other settings allow it"
        )
        yield Problem(handler.node.members["url"], message, "add it to that list", "hook-allowed-urls")


@rule(
    "hook-url-incomplete",
    "warning",
    on=handlers,
    bad=project("Stop", None, {"type": "http", "url": "localhost:8080/stop"}),
    good=project("Stop", None, {"type": "http", "url": "http://localhost:8080/stop"}),
)
def url_incomplete(handler: Handler, facts: Facts) -> Iterator[Problem]:
    """An HTTP hook's `url` is a host or a path, with no scheme before it.

    No request can be sent to it.
    """
    url = handler.node.string_at("url")
    if handler.type == "http" and url and _NO_SCHEME.match(url) and not is_placeholder(handler.config, url):
        message = f"{code(url)} is not a full URL, so no request is sent"
        yield Problem(
            handler.node.members["url"], message, "start it with `http://` or `https://`", "hook-url"
        )
