from datetime import datetime
from pathlib import Path

import click


@click.command("audit")
@click.argument("repo", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rev", metavar="REV", help="Read the history up to this commit.  [default: HEAD]")
@click.option(
    "--since", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="Read from this day on."
)
@click.option("--top", type=click.IntRange(1), metavar="N", help="Show only the N best classes.")
@click.option("--explain", "explained", metavar="CLASS", help="Show one class in full.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "markdown", "html"]), default="text"
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def command(
    repo: Path,
    rev: str | None,
    since: datetime | None,
    top: int | None,
    explained: str | None,
    form: str,
    no_cache: bool,
) -> None:
    """List the mistakes that a repository keeps making, best first."""
    from dataclasses import replace

    from correct.pipeline.audit import AuditOptions, audit
    from correct.report.audit import explain, render

    result = audit(repo, AuditOptions(rev, since and f"{since:%Y-%m-%d}", not no_cache))
    if explained:
        click.echo(explain(next(c for c in result.classes if c.id == explained)), nl=False)
        return
    click.echo(render(replace(result, classes=result.classes[:top]), form), nl=False)
