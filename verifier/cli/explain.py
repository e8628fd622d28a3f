"""`explain`."""

import sys

import click

from verifier.engine.catalogue import catalogue, require_rules
from verifier.report import rule_pages


@click.command()
@click.argument("rule", required=False)
@click.option("--markdown", is_flag=True, help="Print Markdown; without RULE, the rule reference.")
def explain(rule: str | None, markdown: bool) -> None:
    """Show a rule's page, or list the rules."""
    rules = catalogue()
    if rule:
        require_rules([rule])
        _show(rule_pages.page(rules[rule]), draw=sys.stdout.isatty() and not markdown)
    elif markdown:
        click.echo(rule_pages.reference(rules.values()), nl=False)
    else:
        width = max(map(len, rules))
        for each in rules.values():
            click.echo(f"{click.style(each.id.ljust(width), bold=True)}  {each.severity:7}  {each.summary}")


def _show(page: str, draw: bool) -> None:
    if not draw:
        click.echo(page, nl=False)
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console().print(Markdown(page, code_theme="ansi_dark"), width=100)
