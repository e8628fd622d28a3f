"""The English that `context` listens for."""

from verifier.text import pattern

# Who it is about
CLAUDE_CODE = pattern(
    r"(?i)(?<!everything )(?<!awesome )\bclaude code\b(?!-)|\bclaude cli\b|`claude`|^claude$"
)
MADE_FOR_IT = pattern(
    r"(?i)\b(?:an?|this|our|my|your) (?:[\w-]+ ){0,2}claude code [a-z]|"
    r"\b(?:for|with|from|using|to) claude code\b|claude code (?:skill|agent) for\b|claude code (?:[\w-]+ )?"
    r"(?:plugin|server|\w*kit|extension|template|proxy|bot|app|dashboard|helper|wrapper|launcher|notifier|"
    r"monitor|manager|switcher|router|tracker|viewer|runner)\b"
)
AS_ACTOR = pattern(
    r"(?i)\bclaude code(?: cli)?(?:'s| (?:\w+ly |now |also |itself )?(?:has|supports|reads|sets|fires|gives|"
    r"provides|offers|exposes|defines|passes|exports|emits|accepts|loads|ships|comes|recogni[sz]es|honou?rs|"
    r"respects|looks|checks|injects|sends|triggers|includes|understands|uses|stores|keeps|discovers|"
    r"picks|takes|finds|expects|does(?: not|n't) (?:have|support|offer|provide)))\b"
)
OTHER_AGENT = pattern(
    r"\b(?:Codex|Cursor|Gemini|Copilot|Windsurf|Open[Cc]ode|Kiro|Qwen|Cline|Roo|Trae|CodeBuddy|Zed|Aider|"
    r"Amp|Goose|Droid|Antigravity|Devin|OpenClaw|OpenAI|ChatGPT|GPT|Kimi|Grok|Cowork|SDK|Claude Desktop|"
    r"Messages API|Agent Skills (?:spec|standard|open)\w*|agentskills)\b"
    r"|(?:^|[/.])(?:agent-sdk|codex|cursor|gemini|copilot|opencode|kiro|windsurf)(?:[/.-]|$)"
)
OTHER_SOFTWARE = pattern(
    r"\b(?:React|Vue|Svelte|Husky|[Ll]efthook|Terraform|Kubernetes|Helm|Docker|Stripe|Slack|Discord|"
    r"Telegram|[Gg]it (?:[\w-]+ )?hooks?|[Ww]ebhook events?)\b"
)
OWN = pattern(
    r"(?i)\b(?:we|ours?|my|I(?= ))\b|\b(?:this|these|the) (?:[\w-]+ ){0,3}?"
    r"(?:repo(?:sitory)?|script|package|kit|toolkit|wrapper|installer|library|framework|launcher|helper|"
    r"runner|guard|image|container)s?\b"
    r"|\b(?:this|these) (?:[\w-]+ ){0,3}?(?:plugin|project|tool|hook|skill|agent|app|action|setup|config)s?\b"
    r"|^\W*[\w./-]+\.(?:sh|py|[jt]s|ps1)\b|\bthe plugin\b|\bthis (?:\w+ )?server\b|\bcustom\b|"
    r"(?<!its )(?<!their )\bown\b|\b(?<!are )(?<!is )(?<!be )"
    r"(?:used|registered|configured|installed|implemented)\b(?! to)"
)

# When it holds
_VERSION = r"(?:(?:claude code|cli|cc|version) )*v?\d+\.[\dx]+"
PAST = pattern(
    r"(?i)\b(?:used to|previous(?:ly)?|formerly|originally|back (?:then|in|when)|"
    r"at (?:the time|launch|first)|no longer|any ?more|once (?:had|was)|"
    r"(?:older|earlier|old|early|past) (?:\w+ ){0,2}?(?:version|release|build|guide|doc|post|tutorial|"
    r"client)s?|(?:and|or) (?:earlier|older|below)|wrongly|mistakenly|incorrectly|"
    rf"(?:before|until|through|prior to|up to|below|(?:older|earlier) than|pre-?) ?{_VERSION}|"
    r"(?:in|until|before) (?:\w+ )?20\d\d|"
    r"defaulted|resolved to|had|said|claimed|thought|assumed|believed|"
    r"(?:was|were)(?! (?:\w+ )?(?:added|introduced|released|deprecated|removed|typed|called|run|used)))\b"
)
RELEASE = pattern(r"\d+\.\d+\.\d+")
DATED = pattern(
    rf"(?i)\b(?:in|on|at|as of|for|with) {_VERSION}(?![\d.]*(?:\+| (?:and|or) (?:later|newer|up)))"
)
RECORD = pattern(
    r"(?i)\b(?:change ?log|release (?:notes|history)|version history|what's new|what changed|"
    r"histor(?:y|ical) of|timeline|roadmap|proposals?|proposed|feature requests?|wish ?list|ideas|future|"
    r"planned|todo|to do|migrat\w+|upgrading|post-?mortem)\b|^history$|"
    r"^\W*(?:(?:claude code|version|release) )*v?\d+\.\d+\.[\dx]+"
)
DATED_PATH = pattern(r"20\d\d-\d\d-\d\d|(?i:(?:^|/)(?:archived?|fixtures?|testdata|todo)[/.])")
CHANGE_ENTRY = pattern(
    r"\W*(?:\[[ xX]\] |(?:Fix(?:ed)?|Removed?|Replaced?|Corrected|Renamed?|Dropped|Changed|Updated?)\b"
    r"(?! in\b))"
)

# Whether it is meant
UNREAL = pattern(
    r"(?i)\b(?:would|could|might|expects? \w+ [^.]*\bto|tempt\w+|pitfall|"
    r"(?:common|classic) (?:bug|error|trap)|wish|hope|imagine|suppose|hypothetical\w*|propos\w+|"
    r"feature request|(?<!says )(?<!tells you )(?<!controls )whether|if (?:claude code|there|only|anthropic)|"
    r"some (?:guides|posts|blogs|tutorials|people)|myth|misconception|hallucinat\w+|made[- ]up|"
    r"invent(?:s|ed)?|fictional|not true|untrue|(?:is|are) (?:false|wrong|outdated)|out of date|"
    r"(?:claims?|says?|saying|told|tells? you|read|think|assumes?) that|placeholder|typo|misspel\w+)\b|"
    r"\?\W*$"
)
REFUTED = pattern(
    r"(?i)^\W*(?:(?:that|this|it|they|both|neither)\b[^.]{0,30}?(?:\bnot\b|n't|\bwrong|\bfalse|no longer|"
    r"outdated|changed|\bnever)|wrong\b|false\b|not (?:so|true|any)|no[,.]|neither\b)"
)
FAILED = pattern(r"(?i)[\s#]*(?:error:|unknown (?:option|command)|invalid (?:option|value))")
WRONG_LABEL = pattern(
    r"(?i)[❌✗✘🚫]|^\W*(?:wrong|bad|incorrect|invalid|myth|mistake|don'?t|do not|old|before|was|claim|"
    r"instead of|outdated|avoid|error|symptom|broken|you wrote|not this)\b[^:|]{0,20}(?::|$)|~~"
)
WRONG_HEADING = pattern(
    r"(?i)\b(?:mistakes?|myths?|misconceptions?|anti-?patterns?|wrong|incorrect|invalid|hallucinat\w+|"
    r"(?:do|does)(?: not|n't) (?:exist|work)|not to|non-?existent)\b"
)
DISOWNED = pattern(
    r"(?i)(?:\b|(?=n't))(?:(?:not|n't|never|nor) (?:\w+ ){0,2}?"
    r"(?:exist|work|read|set|support|recogni[sz]e|accept|fire|"
    r"load|document|valid|real|available|honou?r|provide|populate|use|using|rely|list|ship|have|get|pass|"
    r"receive|appear|confuse|mention|official|built)\w*|(?:is|are|'s|has|have) no|no (?:such|effect)|"
    r"(?:not|isn't) (?:an?|in|on|one|part)\b|instead of|rather than|neither|unlike|"
    r"un(?:documented|official|verified|reliable|supported|known|set|defined|recogni[sz]ed|confirmed)|"
    r"non-?existent|invalid|legacy|deprecated|removed|renamed|replace[sd]?|obsolete|retired|gone|dead|"
    r"ignore[sd] (?:it|them|the)|ignored|rejects?|rejected|no-op|hidden|internal|always empty|does nothing|"
    r"wrong|mistake|fails with|avoid)\b"
    r"|(?:\b(?:no|not|nothing|never|without|lacks?|lacking)|n't) (?:\w+ )?`"
)
PLACEHOLDER = pattern(
    r"(?i)(?:^|[^a-z])(?:foo|bar|baz|x{3,}|xyz|my|your|some|example|sample|placeholder|custom|whatever|flag|"
    r"var)"
    r"(?:[^a-z]|$)|(?-i:^(?:[Mm]y|[Yy]our|[Ss]ome)[A-Z]|_[XN]$|(?:Event|Tool)Name$)|[_-]$|[<>{}*…]|\.\.\."
)

# What it is about
_TOPICS = {
    "hook": r"hooks?|handlers?|(?:pre|post)tooluse",
    "agent": r"(?:sub-?)?agents?",
    "skill": r"skills?|slash commands?|(?:custom )?commands? (?:files?|front ?matter)",
    "plugin": r"plugin\.json|manifest",
    "mcp": r"mcp(?![ _]tool)",
    "settings": r"settings?",
}
TOPIC = pattern("(?i)" + "|".join(rf"\b(?P<{name}>{words})\b" for name, words in _TOPICS.items()))

# How far it reaches
LEFT_OUT = (
    r"(?:(?:it's |\S+ is |the \S+ \w+ is )?(?:omitted|unset|not (?:set|specified|given))|"
    r"you (?:omit|leave|(?:don't|do not) (?:set|specify|give)))"
)
QUALIFIED = pattern(
    r"(?i)\W*(?:on|for|in|inside|within|with|without|when|while|if|unless|under|during|at|once|here)\b"
    r"(?! (?:total|all|short|practice|fact|the docs|is|are|(?:an? |your |the )?"
    r"(?:claude code|command file|skill|subagent file|(?:custom|slash) command|hook)s?\b|"
    rf"(?:an? |your |the )?(?:(?:anthropic|claude) api|\w+ hooks? exits?)\b|{LEFT_OUT}))"
)
NEGATION = pattern(r"(?i)\b(?:not|never|nothing|cannot|unless)\b|n't")
CONDITIONAL = pattern(rf"(?i)\b(?:if|when|whenever|unless|where|except)\b(?! {LEFT_OUT})")
OUR_CHOICE = pattern(
    r"(?i)\b(?:we|ours?|my|mine|I|recommend\w*|sensible|good|safe|this (?:\w+ )?"
    r"(?:repo\w*|plugin|project|script|template|kit|config\w*))\b|^the (?:\w+ )?hook (?!times|has|is)\w+s\b"
    r"|(?<!code )\b(?:has|sets|turns|leaves) `"
)
BROKEN = pattern(
    r"(?i)\b(?:404|dead|broken|redirects?|moved|gone|no longer|used to|old (?:link|url|address))\b"
)
CODE_VALUE = pattern(r'`(?:[\w.]+: ?)?"?[\w-]+"?`')
CODE_WORD = pattern(r"`[\w-]+`")
