"""Each recipe's own validator checks its format. This checks that it calls options that exist."""

import re
import shlex

import pytest
import yaml

from tests.service.support import ROOT
from verifier.cli.main import cli


def arguments_in(text):
    if found := re.search(r"(?m)^ *(?:args|command): (\[(?:run|serve),.*)", text):
        return yaml.safe_load(found[1].replace("$(SHARD)", "0"))
    return shlex.split(re.search(r'bin/verifier"? ([^>\n]*)', text)[1])


@pytest.mark.parametrize(
    "name",
    [
        "cron/crontab",
        "systemd/verifier.service",
        "systemd/verifier-run.service",
        "docker/compose.yaml",
        "kubernetes/nightly.yaml",
        "kubernetes/dashboard.yaml",
    ],
)
def test_its_command_line_is_accepted(name):
    command, *arguments = arguments_in((ROOT / "deploy" / name).read_text())
    assert cli.get_command(None, command).make_context(command, arguments).params["paths"] == ()
