"""Skills, subagents, rules, output styles, plugins, marketplaces and MCP servers."""

from verifier.facts.families.components import front_matter, marketplace, mcp, paths, plugins
from verifier.facts.family import Family

FAMILIES: list[Family] = [
    Family("skills", front_matter.skills, ("skills.fields",)),
    Family("agents", front_matter.agents, ("agents.fields",)),
    Family("rules", front_matter.rules, ("rules.fields",)),
    Family("output_styles", front_matter.output_styles, ("output_styles.fields",)),
    Family("plugins", plugins.plugins, ("plugins.fields",)),
    Family("marketplace", marketplace.marketplace, ("marketplace.fields", "marketplace.entry.fields")),
    Family("mcp", mcp.mcp, ("mcp.fields", "mcp.transports")),
    Family("memory", paths.memory),
    Family("paths", paths.paths),
]
