"""The value of `--memory`, which the command and the server share."""

import re

import click

from reasoner.core.limits import DEFAULT_MEMORY


def memory_size(context: click.Context, parameter: click.Parameter, text: str | None) -> int:
    if text is None:
        return DEFAULT_MEMORY
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([kmgt]?)i?b?", text.strip().lower())
    size = int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
    if size < 1 << 20:
        raise click.BadParameter("give a size of at least 1M, such as 500M or 4G")
    return size
