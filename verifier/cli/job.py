"""What `run` and `serve` share: which repositories to check, and whom to tell."""

from pathlib import Path

import click
from msgspec import Struct

from verifier.cli.reporting import option_group
from verifier.engine.options import Options
from verifier.service.job import Job, Webhook, WebhookFormat, web_address
from verifier.service.repositories import Repository, Shard, listed_in, repository


class Order(Struct, frozen=True, kw_only=True):
    paths: tuple[str, ...]
    repositories_from: Path | None
    shard: Shard | None
    webhook: str | None
    webhook_format: WebhookFormat | None
    heartbeat: str | None

    def repositories(self) -> list[Repository]:
        given = [
            *map(repository, self.paths),
            *(listed_in(self.repositories_from) if self.repositories_from else ()),
        ]
        return list({each.name: each for each in given or [repository(".")]}.values())

    def job(self, options: Options, *, unattended: bool = False) -> Job:
        shard = self.shard or Shard()
        return Job(
            repositories=shard.select(self.repositories()),
            options=options,
            shard=shard,
            webhook=Webhook(self.webhook, self.webhook_format) if self.webhook else None,
            heartbeat_url=self.heartbeat,
            unattended=unattended,
        )


_OPTIONS = (
    click.argument("paths", nargs=-1, metavar="[PATH]..."),
    click.option(
        "--repositories-from",
        type=click.Path(dir_okay=False, path_type=Path),
        help="A file with one path or git URL a line.",
    ),
    click.option(
        "--shard", type=Shard.parse, metavar="I/N", help="Take only part I of N of the repositories."
    ),
    click.option(
        "--webhook",
        "--webhook-url",
        type=web_address,
        metavar="URL",
        envvar="VERIFIER_WEBHOOK_URL",
        show_envvar=True,
        help="Where to post an alert when something changes.",
    ),
    click.option(
        "--webhook-format",
        type=click.Choice(["json", "slack"]),
        envvar="VERIFIER_WEBHOOK_FORMAT",
        show_envvar=True,
        help="By default slack for hooks.slack.com, otherwise json.",
    ),
    click.option(
        "--heartbeat",
        "--heartbeat-url",
        type=web_address,
        metavar="URL",
        envvar="VERIFIER_HEARTBEAT_URL",
        show_envvar=True,
        help="Requested after each run, for a monitor that notices silence.",
    ),
)


job_options = option_group("order", Order, _OPTIONS)
