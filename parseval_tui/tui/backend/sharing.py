"""Verdicts on their way to a file."""

from pathlib import Path

from parseval_tui.project import Project


def unexported(project: Project) -> int:
    book = project.verdicts.book
    return project.review.unexported() if book.history or book.samples else 0


def write_verdicts(project: Project, name: str | None) -> Path:
    """To a file beside gates.toml, or with no name to the file of `[review] verdicts`."""
    if name is None:
        return project.review.write_committed()
    path = project.config.folder / Path(name.strip()).expanduser()
    project.review.write_to(path)
    return path
