from typing import Any

from sqlalchemy import BigInteger, ForeignKey, Index, Text, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from ringbench.model import Check, CheckStatus, Provenance
from ringbench_server.commits.models import Commit
from ringbench_server.core.db import Base, Id, Now, Word
from ringbench_server.fleet.models import Testbed

SKIPPED = "skipped"


class Case(Base):
    __tablename__ = "cases"
    __table_args__ = (UniqueConstraint("project_id", "scheme", "impl", "operation"),)

    id: Mapped[Id]
    project_id: Mapped[int] = mapped_column(ForeignKey("projects.id", ondelete="CASCADE"))
    scheme: Mapped[str]
    impl: Mapped[str]
    operation: Mapped[str]


class Series(Base):
    __tablename__ = "series"
    __table_args__ = (UniqueConstraint("case_id", "testbed_id", "metric"),)

    id: Mapped[Id]
    case_id: Mapped[int] = mapped_column(ForeignKey("cases.id", ondelete="CASCADE"))
    testbed_id: Mapped[int] = mapped_column(
        ForeignKey("testbeds.id", ondelete="CASCADE"), index=True
    )
    metric: Mapped[str]
    unit: Mapped[str]

    case: Mapped[Case] = relationship()
    testbed: Mapped[Testbed] = relationship()


class Figure(Base):
    """A stored result: one per series and commit, or per series and source if it has no commit."""

    __tablename__ = "results"
    __table_args__ = (
        UniqueConstraint("series_id", "commit_id"),
        # Partial, or a search for one series' rows without a commit may read those of every series.
        Index(None, "commit_id", postgresql_where=text("commit_id IS NOT NULL")),
        Index(None, "series_id", "source", unique=True, postgresql_where=text("commit_id IS NULL")),
    )

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    value: Mapped[float]
    created_at: Mapped[Now]
    series_id: Mapped[int] = mapped_column(ForeignKey("series.id", ondelete="CASCADE"))
    # No foreign keys: each costs a look-up per row, and these rows go only with their project.
    commit_id: Mapped[int | None]
    fingerprint_id: Mapped[int | None]
    job_id: Mapped[int | None]
    samples: Mapped[int | None]
    q1: Mapped[float | None]
    q3: Mapped[float | None]
    low: Mapped[float | None]
    high: Mapped[float | None]
    carried: Mapped[bool]
    provenance: Mapped[Provenance] = mapped_column(Text)
    code_hash: Mapped[str | None]
    note: Mapped[str | None]
    source: Mapped[str | None]


AT_COMMIT = Figure.commit_id == Commit.id


class CheckRecord(Base):
    """A skipped impl has the one check `skipped`, which is `unavailable`."""

    __tablename__ = "checks"
    __table_args__ = (
        UniqueConstraint("commit_id", "testbed_id", "scheme", "impl", "check"),
        Index(None, "commit_id", postgresql_where=text("status = 'fail'")),
    )

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    commit_id: Mapped[int] = mapped_column(ForeignKey("commits.id", ondelete="CASCADE"))
    testbed_id: Mapped[int] = mapped_column(ForeignKey("testbeds.id", ondelete="CASCADE"))
    job_id: Mapped[int | None]
    scheme: Mapped[str]
    impl: Mapped[str]
    check: Mapped[str]
    status: Mapped[CheckStatus] = mapped_column(Word(CheckStatus))
    detail: Mapped[str]
    log: Mapped[str]
    findings: Mapped[list[dict[str, Any]]] = mapped_column(server_default="[]")

    testbed: Mapped[Testbed] = relationship()

    def as_check(self) -> Check:
        return Check.model_validate(vars(self) | {"target": self.testbed.target})
