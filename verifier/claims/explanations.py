"""The findings that a claim can give: id, default severity, and the page that `explain` prints."""

from verifier.findings import Severity

CLAIM_RULES: dict[str, tuple[Severity, str]] = {
    "claim-contradicted": (
        "error",
        """The docs contradict a claim.

An annotation's value differs from the fact that it names, its quote is on no page, or the section under a
self-reported stamp holds a statement that the docs contradict. Correct the text and the annotation, then run
`verifier stamp`. With history, the finding says since when the claim has been wrong.""",
    ),
    "claim-changed": (
        "error",
        """The docs now word a quoted passage differently.

A near match never passes, because a changed number or an added "not" is a near match. Read both wordings.
If the meaning is the same, quote the new words; if not, correct the text. Then run `verifier stamp`.""",
    ),
    "claim-stale": (
        "error",
        """A claim was last verified longer ago than its limit, 90 days by default.

For an annotation, run `verifier stamp`. For a self-reported stamp, go through its reading list, then bind
the lines that matter to the docs with `verifier pin FILE:LINE`. Set the limit with `max-age`, in the
settings or on the claim.""",
    ),
    "claim-unproven": (
        "error",
        """An annotation has a date that no receipt backs.

Someone typed the date, changed the claim under it, stamped it against another docs address, or did not
commit the receipts file. Run `verifier stamp`, and commit both the file and the receipts.""",
    ),
    "claim-invalid": (
        "error",
        """An annotation cannot be read, or a stamp's date is impossible.

A claim that cannot be judged is never skipped. The finding names the fault: an unknown fact key, page, verb
or option, a reference that gives no values, a day that does not exist, or a date in the future.""",
    ),
    "claim-due": (
        "warning",
        """A claim should be verified again soon.

Every claim is due after 30 days, and a self-reported stamp also after 10 releases of Claude Code. For an
annotation, run `verifier stamp`. A stamp comes with a reading list of what changed since.""",
    ),
    "claim-unverified": (
        "warning",
        """An annotation has no date yet.

Run `verifier stamp`: it fetches the docs and dates the claims that hold.""",
    ),
    "claim-unknown": (
        "warning",
        """The docs at hand cannot settle a claim.

They are older than the claim's own stamp, their pages were not kept, the evidence was unreadable, or they no
longer give the fact. That is neither a pass nor a contradiction. Run `verifier fetch`.""",
    ),
}
