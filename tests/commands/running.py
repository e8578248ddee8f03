from click.testing import CliRunner

from reportgen.cli import commands


def invoke(*args):
    """Run a command in this process."""
    return CliRunner().invoke(commands, list(map(str, args)), catch_exceptions=False)
