"""A result with its place in history, as files carry it in and out."""

from datetime import datetime

from pydantic import Field

from ringbench.model import Model, Result


class Figure(Result):
    commit: str | None = None
    timestamp: datetime | None = None


class ImportedFigure(Figure):
    subject: str | None = Field(None, description="The first line of the commit's message.")
    source_value: float = Field(description="As the file has it, before conversion.")
    source_unit: str


class ImportedFile(Model):
    format: str
    results: list[ImportedFigure]
