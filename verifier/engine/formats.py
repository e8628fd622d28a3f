"""A report in any of the output formats. Each is the module of its name in `verifier.report`."""

from collections.abc import Callable
from importlib import import_module

from click import unstyle

from verifier.errors import UsageError
from verifier.report.model import Report
from verifier.text import listed

FORMATS = ("text", "json", "sarif", "github", "junit", "markdown")


def render(report: Report, format: str = "text") -> str:
    """The report as the command line prints it, without colour."""
    if format not in FORMATS:
        raise UsageError(f"there is no format `{format}`; the formats are {listed(FORMATS)}")
    formatter: Callable[..., str] = import_module(f"verifier.report.{format}").render
    if format == "text":
        return unstyle(formatter(report))
    from verifier.report.masking import masked

    report = masked(report)
    if format == "sarif":
        from verifier.engine.catalogue import catalogue

        return formatter(report, catalogue())
    return formatter(report)
