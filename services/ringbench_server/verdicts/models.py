from enum import StrEnum
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ringbench.model.comparison import Verdict
from ringbench_server.commits.models import Commit
from ringbench_server.core.db import Base, Word
from ringbench_server.fleet.models import Testbed


class CommitVerdict(StrEnum):
    """Gravest first."""

    FAILED = "failed"
    REGRESSED = "regressed"
    PENDING = "pending"
    INCONCLUSIVE = "inconclusive"
    IMPROVED = "improved"
    UNCHANGED = "unchanged"
    BASELINE = "baseline"


def _key(table: str, **options: Any) -> Mapped[int]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), **options)


class Judgement(Base):
    """A commit on a testbed, against the last commit that has figures there."""

    __tablename__ = "verdicts"
    __table_args__ = (
        Index("ix_verdicts_unreviewed", "testbed_id", postgresql_where=text("NOT reviewed")),
        Index("ix_verdicts_off_branch", "commit_id", postgresql_where=text("NOT on_branch")),
    )

    commit_id: Mapped[int] = _key("commits", primary_key=True)
    testbed_id: Mapped[int] = _key("testbeds", primary_key=True)
    verdict: Mapped[CommitVerdict] = mapped_column(Word(CommitVerdict))
    # Like `Change.base_id` no foreign key, as commits go only with their project.
    base_id: Mapped[int | None]
    # The oldest position that it rests on. None if any earlier figure could change it.
    since: Mapped[int | None]
    # How many commits a regression may come from.
    suspects: Mapped[int]
    same_code: Mapped[int]
    # A `Comparison` with its checks and problems. Its cases are `Change`s.
    remarks: Mapped[dict[str, Any]] = mapped_column(deferred=True)
    # The keys of the findings that must all be decided on for the verdict to count as decided.
    findings: Mapped[list[str]]
    on_branch: Mapped[bool]
    # Whether the alerts have heard of it.
    reviewed: Mapped[bool]

    commit: Mapped[Commit] = relationship()
    testbed: Mapped[Testbed] = relationship()


class Change(Base):
    """A series at a commit where its code is not that of its figure before, at `base_id`."""

    __tablename__ = "changes"
    # A chain is read from this alone, and not from rows that their findings make wide.
    __table_args__ = (
        Index(None, "commit_id", postgresql_include=["series_id", "ratio", "reach", "verdict"]),
    )

    commit_id: Mapped[int] = _key("commits", primary_key=True)
    series_id: Mapped[int] = _key("series", primary_key=True, index=True)
    base_id: Mapped[int | None]
    verdict: Mapped[Verdict] = mapped_column(Word(Verdict))
    # None unless the two sides were compared: stored times are not.
    ratio: Mapped[float | None]
    # Of the ratio's interval, in logarithms.
    reach: Mapped[float]
    threshold: Mapped[float]
    # A runner is about to compare the two sides.
    awaited: Mapped[bool]
    # A `CaseComparison`.
    finding: Mapped[dict[str, Any]]


class VerdictRequest(Base):
    """A verdict is out of date. Rows are only added and removed, so no runner waits for a judge."""

    __tablename__ = "verdict_requests"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    commit_id: Mapped[int] = _key("commits", index=True)
    testbed_id: Mapped[int] = _key("testbeds")
    # The commit's figures may have changed, and with them the verdicts that rest on it.
    onwards: Mapped[bool]
