"""What a hook uses that the targeted version of Claude Code does not have yet."""

from collections.abc import Iterator

from verifier.facts.model import Facts
from verifier.rules.rule import Problem, is_after_target, rule
from verifier.rules.scripts import output_shape as shape
from verifier.rules.scripts.examples import printing
from verifier.rules.scripts.hook import Hook
from verifier.rules.scripts.subjects import hooks


@rule(
    "hook-script-too-new",
    "error",
    on=hooks,
    bad=printing("Stop", '{terminalSequence: "\\u0007"}'),
    good=printing("Stop", '{systemMessage: "Done"}'),
    target="2.1.140",
)
def too_new(hook: Hook, facts: Facts) -> Iterator[Problem]:
    """A hook uses a field or variable that came after the version given as `--target`."""
    if not (target := hook.document.target):
        return
    script, given = hook.script, facts.names("hooks.env")
    outputs = shape.top_level_fields(hook) | hook.union("output_fields")
    inputs = facts.names("hooks.input.common") | hook.union("input_fields")
    used = [(f.name, f.write.at, "ignores it") for f in shape.fields(hook) if f.name in outputs]
    used += [
        (r.path[0], r.at, "does not send it")
        for r in script.reads
        if not r.alternatives[1:] and r.path[0] in inputs
    ]
    used += [
        (v.name, v.at, "does not set it") for v in script.variables if not v.has_fallback and v.name in given
    ]
    for name, at, effect in {use[0]: use for use in reversed(used)}.values():
        version = facts.value(f"since.{name}")
        if is_after_target(version, hook.document):
            message = f"`{name}` came in {version}, and Claude Code {target} {effect}"
            yield hook.problem(
                at, name, message, f"do without it, or raise the target to {version}", f"since.{name}"
            )
