import click

from signcam.commands import evaluate_head, evaluate_spelling

command = click.Group(
    "evaluate",
    commands={"head": evaluate_head.command, "spelling": evaluate_spelling.command},
    help="Score the head tracker or a fingerspelling model.",
)
