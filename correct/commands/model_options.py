"""The options of every command that can use a model."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from correct.model.budget import Budget
from correct.model.choice import MAX_CALLS, TIMEOUT, Choice, choose

OPTIONS = (
    click.option("--model", metavar="NAME", help="Use this model through the Anthropic API."),
    click.option(
        "--model-command",
        metavar="CMD",
        help="Use a program that reads a prompt on stdin and prints the reply.",
    ),
    click.option("--no-model", is_flag=True, help="Use no model, whatever your settings choose."),
    click.option(
        "--max-calls",
        type=click.IntRange(0),
        metavar="N",
        help=f"Make at most N model calls, retries included.  [default: {MAX_CALLS}]",
    ),
    click.option(
        "--model-timeout",
        type=click.FloatRange(0, 86_400, min_open=True),
        metavar="SECONDS",
        help=f"Give up on a call after this long.  [default: {TIMEOUT}]",
    ),
)


def model_options(function: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, passes `choice: Choice` in their place, and reports the calls made."""

    @wraps(function)
    def with_choice(
        *,
        model: str | None,
        model_command: str | None,
        no_model: bool,
        max_calls: int | None,
        model_timeout: float | None,
        **others: Any,
    ) -> None:
        if no_model and (model or model_command):
            raise click.UsageError("--no-model cannot go with --model or --model-command.")
        choice = (
            Choice(Budget(0))
            if no_model
            else choose(model, model_command, max_calls, model_timeout)
        )
        try:
            function(choice=choice, **others)
        finally:
            if choice.budget.calls:
                click.echo(choice.budget.report(), err=True)

    for option in reversed(OPTIONS):
        option(with_choice)
    return with_choice
