"""What a run is to do. Only options and the environment decide it, never a checked repository."""

from contextlib import suppress
from typing import Literal
from urllib.parse import urlsplit

from msgspec import Struct

from verifier.engine.options import Options
from verifier.service.repositories import Repository, Shard

WebhookFormat = Literal["json", "slack"]


class Webhook(Struct, frozen=True):
    url: str
    format: WebhookFormat | None = None  # by default, whichever the host takes

    @property
    def is_slack(self) -> bool:
        return self.format == "slack" if self.format else urlsplit(self.url).hostname == "hooks.slack.com"


class Job(Struct, frozen=True, kw_only=True):
    repositories: list[Repository]  # those of this shard
    options: Options
    shard: Shard = Shard()
    webhook: Webhook | None = None
    heartbeat_url: str | None = None
    unattended: bool = False  # nobody sees the exit code, so even a mistyped path goes on the record


def web_address(text: str) -> str:
    """The URL is a secret, so the error does not quote it."""
    with suppress(ValueError):
        if (parts := urlsplit(text.strip())).scheme in ("http", "https") and parts.hostname:
            return text.strip()
    raise ValueError("it must be an http or https URL")
