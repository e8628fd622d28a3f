"""What a passage is doing: whom it is about, in which tense, and whether it means what it says.

Every reader asks here, so a way of not making a claim needs to be taught only once.
"""

from functools import wraps
from typing import Literal

from verifier.facts.model import Facts
from verifier.repo.exempt import labelled_wrong
from verifier.rules.prose.passages import Passage
from verifier.rules.rule import Check, Problem
from verifier.text import pattern

Topic = Literal["hook", "skill", "agent", "settings", "plugin", "mcp", ""]

_CLAUDE_CODE = pattern(
    r"(?i)(?<!everything )(?<!awesome )\bclaude code\b(?!-)|\bclaude cli\b|`claude`|^claude$"
)
_MADE_FOR_IT = pattern(
    r"(?i)\b(?:an?|this|our|my) (?:[\w-]+ ){0,2}claude code [a-z]|\b(?:for|with|from|using|to) claude code\b"
    r"|claude code (?:[\w-]+ )?(?:plugin|wrapper|kit|toolkit|extension|template|launcher|notifier|proxy)\b"
)
_AS_ACTOR = pattern(
    r"(?i)\bclaude code(?: cli)?(?:'s| (?:\w+ly |now |also |itself )?(?:has|supports|reads|sets|fires|gives|"
    r"provides|offers|exposes|defines|passes|exports|emits|accepts|loads|ships|comes|recogni[sz]es|honou?rs|"
    r"respects|looks|checks|injects|sends|triggers|includes|understands|uses|stores|keeps))\b"
)
_OTHER_PRODUCT = pattern(
    r"\b(?:Codex|Cursor|Gemini|Copilot|Windsurf|Open[Cc]ode|Kiro|Qwen|Cline|Roo|Trae|CodeBuddy|Zed|Aider|Amp|"
    r"Goose|Droid|Antigravity|Devin|OpenClaw|OpenAI|ChatGPT|GPT|Kimi|Grok|React|Vue|Svelte|Husky|[Ll]efthook|"
    r"Terraform|Kubernetes|Helm|Docker|Stripe|Slack|Discord|Telegram|Cowork|SDK|Claude Desktop|Messages API|"
    r"[Gg]it hooks?|[Ww]ebhook events?|Agent Skills (?:spec|standard|open)\w*|agentskills)\b"
    r"|(?:^|[/.])(?:agent-sdk|codex|cursor|gemini|copilot|opencode|kiro|windsurf)(?:[/.-]|$)"
)
_OWN = pattern(
    r"(?i)\b(?:we|our|my|I(?= ))\b|\b(?:this|these|the) (?:[\w-]+ ){0,3}?"
    r"(?:repo(?:sitory)?|script|package|kit|toolkit|wrapper|installer|library|framework|launcher)s?\b"
    r"|\b(?:this|these) (?:[\w-]+ ){0,3}?(?:plugin|project|tool|hook|skill|agent|app|action|setup|config)s?\b"
    r"|\bthe plugin\b|\bcustom\b|\byour own\b|\bown\b|\b(?:used|registered|configured|installed|"
    r"implemented)\b(?! to)"
)

_VERSION = r"(?:(?:claude code|cli|cc|version) )*v?\d+\.[\dx]+"
_PAST = pattern(
    r"(?i)\b(?:used to|previous(?:ly)?|formerly|originally|back (?:then|in|when)|"
    r"at (?:the time|launch|first)|no longer|any ?more|once (?:had|was)|"
    r"(?:older|earlier|old|early|past) (?:\w+ ){0,2}?(?:version|release|build|guide|doc|post|tutorial|"
    r"client)s?|(?:and|or) (?:earlier|older|below)|wrongly|mistakenly|incorrectly|"
    rf"(?:before|until|through|prior to|up to|pre-?) ?{_VERSION}|(?:in|until|before) (?:\w+ )?20\d\d|"
    r"defaulted|resolved to|had|said|claimed|thought|assumed|believed|"
    r"(?:was|were)(?! (?:\w+ )?(?:added|introduced|released|deprecated|removed|typed|called|run|used)))\b"
)
_DATED = pattern(
    rf"(?i)\b(?:in|on|at|as of|for|with) {_VERSION}(?![\d.]*(?:\+| (?:and|or) (?:later|newer|up)))"
)
_RECORD = pattern(
    r"(?i)\b(?:change ?log|release (?:notes|history)|version history|what's new|what changed|"
    r"histor(?:y|ical) of|timeline|roadmap|proposals?|proposed|feature requests?|wish ?list|ideas|future|"
    r"planned|todo|to do|migrat\w+|upgrading|post-?mortem)\b|^history$|"
    r"^\W*(?:(?:claude code|version|release) )*v?\d+\.\d+\.[\dx]+"
)
_DATED_PATH = pattern(r"20\d\d-\d\d-\d\d|(?i:(?:^|/)(?:archived?|fixtures?|testdata|todo)[/.])")
_CHANGE_ENTRY = pattern(
    r"\W*(?:\[[ xX]\] |(?:Fix(?:ed)?|Removed?|Replaced?|Corrected|Renamed?|Dropped|Changed|Updated?)\b"
    r"(?! in\b))"
)
_UNREAL = pattern(
    r"(?i)\b(?:would|could|might|wish|hope|imagine|suppose|hypothetical\w*|propos\w+|feature request|whether|"
    r"if (?:claude code|there|only|anthropic)|some (?:guides|posts|blogs|tutorials|people)|myth|"
    r"misconception|hallucinat\w+|made[- ]up|invent(?:s|ed)?|fictional|not true|untrue|"
    r"(?:is|are) (?:false|wrong|outdated)|out of date|(?:claims?|says?|saying|told|tells? you|read|think|"
    r"assumes?) that|placeholder|typo|misspel\w+)\b|\?\W*$"
)
_REFUTED = pattern(
    r"(?i)^\W*(?:(?:that|this|it|they|both|neither)\b[^.]{0,30}?(?:\bnot\b|n't|\bwrong|\bfalse|no longer|"
    r"outdated|changed|\bnever)|wrong\b|false\b|not (?:so|true|any)|no[,.]|neither\b)"
)
_WRONG_LABEL = pattern(
    r"(?i)[❌✗✘🚫]|^\W*(?:wrong|bad|incorrect|invalid|myth|mistake|don'?t|do not|old|before|was|claim|"
    r"instead of|outdated|avoid|error|symptom)\b[^:|]{0,20}(?::|$)|~~"
)
_WRONG_HEADING = pattern(
    r"(?i)\b(?:mistakes?|myths?|misconceptions?|anti-?patterns?|wrong|incorrect|invalid|hallucinat\w+|"
    r"(?:do|does)(?: not|n't) (?:exist|work)|not to|non-?existent)\b"
)
_DISOWNED = pattern(
    r"(?i)\b(?:(?:not|n't|never|nor) (?:\w+ ){0,2}?(?:exist|work|read|set|support|recogni[sz]e|accept|fire|"
    r"load|document|valid|real|available|honou?r|provide|populate|use|using|rely|list|ship|have|get|pass|"
    r"receive|appear|confuse|mention|official|built)\w*|(?:is|are|'s|has|have) no|no (?:such|effect)|"
    r"(?:not|isn't) (?:an?|in|on|one|part)\b|not `|instead of|rather than|neither|unlike|"
    r"un(?:documented|official|verified|reliable|supported|known|set|defined|recogni[sz]ed|confirmed)|"
    r"non-?existent|invalid|legacy|deprecated|removed|renamed|replace[sd]?|obsolete|retired|gone|dead|"
    r"ignore[sd] (?:it|them|the)|ignored|rejects?|rejected|no-op|hidden|internal|always empty|does nothing|"
    r"wrong|mistake|fails with|avoid)\b|n't (?:exist|work|read|set|use|support|accept|fire|load)"
)
_PLACEHOLDER = pattern(
    r"(?i)(?:^|[^a-z])(?:foo|bar|baz|x{3,}|xyz|my|your|some|example|sample|placeholder|custom|whatever|flag|"
    r"var)"
    r"(?:[^a-z]|$)|(?-i:^(?:[Mm]y|[Yy]our|[Ss]ome)[A-Z]|_[XN]$|(?:Event|Tool)Name$)|[_-]$|[<>{}*…]|\.\.\."
)
_TOPICS: dict[Topic, str] = {
    "hook": r"hooks?|handlers?|(?:pre|post)tooluse",
    "agent": r"(?:sub-?)?agents?",
    "skill": r"skills?|slash commands?|(?:custom )?commands? (?:files?|front ?matter)",
    "plugin": r"plugin\.json|manifest",
    "mcp": r"mcp(?![ _]tool)",
    "settings": r"settings?",
}
_TOPIC = pattern("(?i)" + "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _TOPICS.items()))
_QUALIFIED = pattern(
    r"(?i)\W*(?:on|for|in|inside|within|with|without|when|while|if|unless|under|during|at|once|here)\b"
    r"(?! (?:total|all|short|practice|fact|the docs|is|are|(?:an? |your |the )?"
    r"(?:claude code|command file|skill|(?:custom|slash) command|hook)s?\b|"
    r"(?:omitted|unset|not set|you omit)))"
)
_NEGATION = pattern(r"(?i)\b(?:not|never|cannot|unless)\b|n't")
_CONDITIONAL = pattern(
    r"(?i)\b(?:if|when|whenever|unless|where|except)\b(?! (?:it is |it's )?"
    r"(?:omitted|unset|not s|you (?:omit|don't|do not|leave)))"
)
_OUR_CHOICE = pattern(
    r"(?i)\b(?:we|our|my|I|recommend\w*|sensible|good|safe|this (?:\w+ )?"
    r"(?:repo\w*|plugin|project|script|template|kit|config\w*))\b"
)
_BROKEN = pattern(
    r"(?i)\b(?:404|dead|broken|redirects?|moved|gone|no longer|used to|old (?:link|url|address))\b"
)
_CODE_WORD = pattern(r"`[\w-]+`")


def is_in_earnest(passage: Passage) -> bool:
    """Whether it is said of Claude Code, and meant. An annotated line is left to its annotation."""
    return not (
        "docs-claim:" in passage.run.text
        or _is_about_another_product(passage)
        or _is_history(passage)
        or _is_unmeant(passage)
    )


def is_current(passage: Passage) -> bool:
    """Whether it is said in earnest, and of the present."""
    return is_in_earnest(passage) and not _PAST.search(passage.bare)


def is_general(passage: Passage) -> bool:
    """Whether it is current, and not tied to one release or circumstance."""
    return is_current(passage) and not is_dated(passage) and not is_qualified(passage)


def _is_about_another_product(passage: Passage) -> bool:
    """The nearest words that name any product decide."""
    for text in passage.surroundings:
        if _OTHER_PRODUCT.search(text):
            return True
        if _CLAUDE_CODE.search(text):
            return False
    return False


def _is_history(passage: Passage) -> bool:
    return bool(
        any(_PAST.search(lead[-120:]) for lead in passage.introductions if lead.endswith(":"))
        or (passage.is_code and _PAST.search(passage.before))
        or any(_RECORD.search(heading) or _PAST.search(heading) for heading in passage.headings)
        or (passage.block.kind == "item" and _CHANGE_ENTRY.match(passage.block.text))
        or _DATED_PATH.search(passage.document.path)
    )


def _is_unmeant(passage: Passage) -> bool:
    if passage.is_code and labelled_wrong(passage.block, next(iter(passage.leads), None)):
        return True
    labels = [passage.text, passage.before, passage.column, *passage.introductions[:1]]
    return bool(
        _UNREAL.search(passage.bare)
        or _REFUTED.match(passage.after)
        or any(_UNREAL.search(lead) for lead in passage.introductions if lead.endswith(":"))
        or any(map(_WRONG_LABEL.search, labels))
        or any(map(_WRONG_HEADING.search, passage.headings[:2]))
    )


def if_general(check: Check[Passage]) -> Check[Passage]:
    """Keeps a rule's problems only where `is_general`: asked last, since most passages are right."""

    @wraps(check)
    def checked(passage: Passage, facts: Facts) -> list[Problem]:
        problems = list(check(passage, facts))
        return problems if problems and is_general(passage) else []

    return checked


def is_negated(passage: Passage) -> bool:
    return bool(_NEGATION.search(passage.bare))


def is_qualified(passage: Passage) -> bool:
    """Whether it opens by narrowing its scope: "On Bedrock, ...", "In a plugin, ..."."""
    return bool(_QUALIFIED.match(passage.bare))


def is_conditional(words: str) -> bool:
    return bool(_CONDITIONAL.search(words))


def is_our_choice(clause: str) -> bool:
    """Whether a value is the writer's own, or advice."""
    return bool(_OUR_CHOICE.search(clause))


def calls_it_broken(passage: Passage) -> bool:
    return bool(_BROKEN.search(" ".join([passage.bare, passage.after, *passage.cells])))


def is_dated(passage: Passage) -> bool:
    """Whether it describes one release: "the 27 events in v2.1.111"."""
    return bool(_DATED.search(passage.bare))


def is_quoted(passage: Passage, words: str) -> bool:
    """Whether `words` are someone else's, in quotation marks."""
    return passage.bare.partition(words)[0].count('"') % 2 == 1


def is_disowned(passage: Passage) -> bool:
    """Whether the writer denies, doubts or warns against the names in it."""
    around = [passage.before if passage.is_code else passage.after, *passage.cells, passage.column]
    leads = [lead[-160:] for lead in passage.introductions]
    return any(map(_DISOWNED.search, [passage.text, *around, *leads, *passage.headings[:1]]))


def is_placeholder(name: str) -> bool:
    return bool(_PLACEHOLDER.search(name))


def has_it_as_actor(passage: Passage) -> bool:
    return bool(_AS_ACTOR.search(passage.bare))


def is_own(passage: Passage) -> bool:
    """Whether it is about what the repository itself has or does."""
    for text in passage.near:
        if _AS_ACTOR.search(text):
            return False
        if _OWN.search(_CODE_WORD.sub("", text)):
            return True
    return False


def names_claude_code(passage: Passage) -> bool:
    """Whether Claude Code is named close by, and not merely as what the repository was made for."""
    return bool(_CLAUDE_CODE.search(passage.text)) or any(
        _AS_ACTOR.search(text) or _names_it_alone(text) for text in passage.near
    )


def is_under_claude_code(passage: Passage) -> bool:
    """Whether Claude Code is named anywhere above it."""
    return any(map(_CLAUDE_CODE.search, [*passage.surroundings, passage.title]))


def is_about_it(passage: Passage) -> bool:
    """Whether its section is about Claude Code itself, and not about something made for it."""
    return names_claude_code(passage) or any(map(_names_it_alone, passage.headings or [passage.title]))


def _names_it_alone(text: str) -> bool:
    return bool(_CLAUDE_CODE.search(text)) and not _MADE_FOR_IT.search(text)


def topics(passage: Passage) -> list[str]:
    """What kinds of configuration the nearest words that name any are about."""
    for text in passage.surroundings:
        if found := [str(topic.lastgroup) for topic in _TOPIC.finditer(_CODE_WORD.sub("", text))]:
            return list(dict.fromkeys(found))
    return []
