"""The families that the reference pages list: settings, variables, tools, flags, commands and models."""

from verifier.facts.families.reference import (
    cli,
    commands,
    env,
    models,
    permissions,
    settings,
    tools,
    version,
)
from verifier.facts.family import Family

FAMILIES: list[Family] = [
    Family("settings", settings.extract, ("settings.keys",)),
    Family("env", env.extract, ("env.names",)),
    Family("tools", tools.extract, ("tools.names",)),
    Family("cli", cli.extract, ("cli.flags",)),
    Family("commands", commands.extract, ("commands.names",)),
    Family("permissions", permissions.extract, ("permissions.modes",)),
    Family("models", models.extract, ("models.aliases", "models.ids")),
    Family("version", version.extract),
]
