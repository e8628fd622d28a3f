"""Find the rules that a document calls for, and run them."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import compress

from msgspec.structs import asdict

from verifier.findings import Evidence, Finding, place
from verifier.repo.document import Document
from verifier.rules import components, hooks, prose, scripts, settings
from verifier.rules.rule import Problem, Rule

_Plan = dict[Callable[[Document], Sequence[object]], list[Rule]]
_GATES = [
    (applies, [f"{package.__name__}.{module}" for module in modules])
    for package in (hooks, scripts, settings, components, prose)
    for applies, modules in package.GATES
]


@cache
def _rules_in(module: str) -> list[Rule]:
    return [member for member in vars(import_module(module)).values() if isinstance(member, Rule)]


def all_rules() -> dict[str, Rule]:
    return {rule.id: rule for _, modules in _GATES for module in modules for rule in _rules_in(module)}


@cache
def _plan(passed: tuple[bool, ...]) -> _Plan:
    """The rules behind the gates that were passed, by the subjects that they share."""
    plan: _Plan = {}
    modules = dict.fromkeys(module for _, modules in compress(_GATES, passed) for module in modules)
    for rule in (rule for module in modules for rule in _rules_in(module)):
        plan.setdefault(rule.subjects, []).append(rule)
    return plan


def _plan_for(document: Document) -> _Plan:
    passed = tuple([bool(document.derived(applies)) for applies, _ in _GATES])
    return _plan(passed) if any(passed) and not document.is_exempt else {}


def recognises(document: Document) -> bool:
    """Whether any rule finds something in it to judge."""
    return any(map(document.derived, _plan_for(document)))


def check_document(document: Document) -> Iterator[Finding]:
    for subjects, rules in _plan_for(document).items():
        for subject in document.derived(subjects):
            for rule in rules:
                for problem in rule.check(subject, document.facts):
                    yield _finding(rule, problem, document)


def _finding(rule: Rule, problem: Problem, document: Document) -> Finding:
    cited = Evidence.of(document.facts.get(problem.fact))
    return Finding(
        **asdict(place(problem.source or document.source, problem.at.start, problem.at.end)),
        rule=rule.id,
        severity=problem.severity or rule.severity,
        message=problem.message,
        help=problem.help,
        evidence=Evidence(problem.url or cited.url, problem.quote or cited.quote),
        fact=problem.fact,
        by_absence=problem.by_absence,
        fix=problem.fix,
    )
