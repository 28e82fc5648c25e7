"""Verdicts, decisions and sealed credentials"""

import re
from fnmatch import fnmatchcase

import sqlalchemy as sa
from alembic import context, op
from sqlalchemy.dialects import postgresql

revision = "0004"
down_revision = "0003"

_FILL = (
    """UPDATE jobs SET completed_spec = spec WHERE state = 'done' OR NOT carry
        AND EXISTS (SELECT FROM results WHERE commit_id = jobs.commit_id AND job_id = jobs.id)""",
    "UPDATE jobs SET choice = spec WHERE kind = 'compare'",
    "UPDATE jobs SET purpose = 'timing' WHERE kind = 'compare' AND purpose = 'bisect'",
    """UPDATE jobs SET failed_checks = failed.count
        FROM (SELECT job_id, count(*) FROM checks WHERE status = 'fail' GROUP BY 1) failed
        WHERE job_id = jobs.id""",
    """UPDATE jobs SET failed_checks = jsonb_array_length(
        jsonb_path_query_array(report, '$.checks[*] ? (@.head == "fail")'))
        WHERE report IS NOT NULL""",
    """UPDATE gates SET found = CASE
        WHEN verdict = 'failed' OR comparison @? '$.contracts[*]'
            OR comparison @? '$.cases[*] ? (@.verdict == "removed")' THEN 'failed'
        WHEN comparison @? '$.cases[*] ? (@.verdict == "regressed")' THEN 'regressed'
        WHEN comparison @? '$.cases[*] ? (@.verdict == "inconclusive")' THEN 'inconclusive'
        ELSE verdict END""",
    """INSERT INTO stale_series (series_id) SELECT id FROM series JOIN analyses USING (testbed_id)
        WHERE completed < requested""",
    # A worker judges the history so far, newest first.
    """INSERT INTO verdict_requests (commit_id, testbed_id, onwards)
        SELECT DISTINCT commit_id, testbed_id, false FROM jobs WHERE kind = 'measure'""",
)
_NAME = "concat_ws('/', finding->>'scheme', finding->>'impl', finding->>'operation')"
_KEY = f"concat({_NAME}, ' ', finding->>'testbed', ' ', finding->>'metric')"
_FINDINGS = f"""
    WITH judged AS (SELECT comparison FROM gates WHERE project_id = :project_id AND head = :commit)
    SELECT {_NAME}, {_KEY} FROM (
        SELECT finding FROM steps JOIN commits ON commits.id = bad_id
        WHERE steps.project_id = :project_id AND sha = :commit
        UNION ALL
        SELECT jsonb_path_query(comparison, '$.cases[*] ? (@.acceptance != null)') FROM judged
    ) cases
    UNION ALL
    SELECT name, name FROM judged, jsonb_path_query(comparison, '$.contracts[*]') change,
        concat_ws('/', change->>'scheme', change->>'impl', change->>'kind') name"""
_ACCEPTANCE = """
    INSERT INTO decisions (id, project_id, commit, kind, cases, covers, who, why, created_at)
    VALUES (:id, :project_id, :commit, 'accepted', :cases, :covers, :who, :why, :created_at)"""
_DISMISSALS = f"""
    INSERT INTO decisions (project_id, commit, kind, cases, covers, who, why, created_at)
    SELECT alerts.project_id, sha, 'dismissed', '*', array_agg({_KEY}), who, note, closed_at
    FROM alerts JOIN steps ON alert_id = alerts.id JOIN commits ON commits.id = bad_id
    WHERE alerts.state = 'dismissed' AND NOT EXISTS (
        SELECT FROM decisions WHERE project_id = alerts.project_id AND commit = sha
        AND {_KEY} = ANY(covers))
    GROUP BY alerts.id, sha"""
_DECIDED_STEPS = f"""
    UPDATE steps SET decision_id = (
        SELECT max(decisions.id) FROM decisions JOIN commits ON sha = commit AND commits.id = bad_id
        WHERE decisions.project_id = steps.project_id AND {_KEY} = ANY(covers))"""


def upgrade() -> None:
    _change_tables()
    connection = op.get_bind()
    for statement in _FILL:
        op.execute(statement)
    _log_decisions(connection)
    _seal_credentials(connection)
    op.drop_constraint(op.f("fk_results_commit_id"), "results")
    op.drop_table("analyses")
    op.drop_table("acceptances")


def downgrade() -> None:
    raise NotImplementedError("the older schema has no place for these data; restore a backup")


def _log_decisions(connection: sa.Connection) -> None:
    """A glob now stands for the findings that it has met."""
    given = connection.execute(sa.text("SELECT * FROM acceptances ORDER BY id")).mappings().all()
    for row in given:
        met = connection.execute(sa.text(_FINDINGS), dict(row))
        covers = sorted({key for name, key in met if fnmatchcase(name, row["cases"])})
        connection.execute(sa.text(_ACCEPTANCE), {**row, "covers": covers})
    op.execute("SELECT setval('decisions_id_seq', coalesce(max(id), 0) + 1, false) FROM decisions")
    op.execute(_DISMISSALS)
    op.execute(_DECIDED_STEPS)


def _seal_credentials(connection: sa.Connection) -> None:
    seal = context.config.attributes["key"].seal

    def store(table: str, key: str, row_id: int, **values: str) -> None:
        changes = ", ".join(f"{column} = :{column}" for column in values)
        statement = sa.text(f"UPDATE {table} SET {changes} WHERE {key} = :row_id")
        connection.execute(statement, {"row_id": row_id, **values})

    for row_id, address in connection.execute(sa.text("SELECT id, repository FROM projects")).all():
        if found := re.fullmatch(r"(https?://)([^\s/]*)@(.*)", address or ""):
            bare = found[1] + found[3]
            store("projects", "id", row_id, repository=bare, credentials=seal(found[2]))
    for table, columns in {
        "forge_links": ("token", "secret"),
        "alert_webhooks": ("url", "secret"),
    }.items():
        for row in connection.execute(sa.text(f"SELECT * FROM {table}")).mappings().all():
            store(table, "project_id", row["project_id"], **{c: seal(row[c]) for c in columns})
    # Changing a type writes the table's file anew, without the old rows and their plain text.
    for table, column in {
        "projects": "slug",
        "forge_links": "token",
        "alert_webhooks": "url",
    }.items():
        op.execute(f"ALTER TABLE {table} ALTER {column} TYPE text USING {column} || ''")


def _change_tables() -> None:
    op.drop_index(op.f("ix_results_commit_id"), table_name="results")
    op.create_index(
        op.f("ix_results_commit_id"),
        "results",
        ["commit_id"],
        postgresql_where=sa.text("commit_id IS NOT NULL"),
    )
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("cases", sa.Text(), nullable=False),
        sa.Column("covers", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("origin_id", sa.Integer(), nullable=True),
        sa.Column("undone_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("undone_by", sa.Text(), nullable=True),
        sa.Column("undone_why", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["origin_id"], ["decisions.id"], name=op.f("fk_decisions_origin_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_decisions_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
    )
    op.create_index(
        op.f("ix_decisions_project_id_commit"), "decisions", ["project_id", "commit"], unique=False
    )
    op.create_table(
        "verdict_requests",
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("commit_id", sa.Integer(), nullable=False),
        sa.Column("testbed_id", sa.Integer(), nullable=False),
        sa.Column("onwards", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["commit_id"],
            ["commits.id"],
            name=op.f("fk_verdict_requests_commit_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["testbed_id"],
            ["testbeds.id"],
            name=op.f("fk_verdict_requests_testbed_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_verdict_requests")),
    )
    op.create_index(
        op.f("ix_verdict_requests_commit_id"), "verdict_requests", ["commit_id"], unique=False
    )
    op.create_table(
        "verdicts",
        sa.Column("commit_id", sa.Integer(), nullable=False),
        sa.Column("testbed_id", sa.Integer(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("base_id", sa.Integer(), nullable=True),
        sa.Column("since", sa.Integer(), nullable=True),
        sa.Column("suspects", sa.Integer(), nullable=False),
        sa.Column("same_code", sa.Integer(), nullable=False),
        sa.Column(
            "remarks", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=False
        ),
        sa.Column("findings", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("on_branch", sa.Boolean(), nullable=False),
        sa.Column("reviewed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_verdicts_commit_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["testbed_id"], ["testbeds.id"], name=op.f("fk_verdicts_testbed_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", "testbed_id", name=op.f("pk_verdicts")),
    )
    op.create_index(
        "ix_verdicts_off_branch",
        "verdicts",
        ["commit_id"],
        unique=False,
        postgresql_where=sa.text("NOT on_branch"),
    )
    op.create_index(
        "ix_verdicts_unreviewed",
        "verdicts",
        ["testbed_id"],
        unique=False,
        postgresql_where=sa.text("NOT reviewed"),
    )
    op.create_table(
        "changes",
        sa.Column("commit_id", sa.Integer(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("base_id", sa.Integer(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("ratio", sa.Double(), nullable=True),
        sa.Column("reach", sa.Double(), nullable=False),
        sa.Column("threshold", sa.Double(), nullable=False),
        sa.Column("awaited", sa.Boolean(), nullable=False),
        sa.Column(
            "finding", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=False
        ),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_changes_commit_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_changes_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", "series_id", name=op.f("pk_changes")),
    )
    op.create_index(
        op.f("ix_changes_commit_id"),
        "changes",
        ["commit_id"],
        postgresql_include=["series_id", "ratio", "reach", "verdict"],
    )
    op.create_index(op.f("ix_changes_series_id"), "changes", ["series_id"], unique=False)
    op.create_table(
        "stale_series",
        sa.Column("id", sa.BigInteger(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_stale_series_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_stale_series")),
    )
    op.create_index(op.f("ix_stale_series_series_id"), "stale_series", ["series_id"], unique=False)
    op.add_column("alerts", sa.Column("kind", sa.Text(), server_default="step", nullable=False))
    op.drop_constraint(op.f("uq_alerts_commit_id"), "alerts", type_="unique")
    op.create_unique_constraint(op.f("uq_alerts_commit_id_kind"), "alerts", ["commit_id", "kind"])
    op.add_column(
        "checks",
        sa.Column(
            "findings", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False
        ),
    )
    op.add_column("gates", sa.Column("found", sa.Text(), nullable=True))
    op.add_column(
        "jobs",
        sa.Column(
            "choice",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            server_default="{}",
            nullable=False,
        ),
    )
    op.add_column(
        "jobs",
        sa.Column(
            "completed_spec",
            postgresql.JSONB(none_as_null=True, astext_type=sa.Text()),
            nullable=True,
        ),
    )
    op.add_column("jobs", sa.Column("resting_until", sa.DateTime(timezone=True), nullable=True))
    op.add_column(
        "jobs", sa.Column("failed_checks", sa.Integer(), server_default="0", nullable=False)
    )
    op.add_column("projects", sa.Column("credentials", sa.Text(), nullable=True))
    op.add_column("projects", sa.Column("ssh_key", sa.Text(), nullable=True))
    op.add_column(
        "projects", sa.Column("revision", sa.Integer(), server_default="1", nullable=False)
    )
    op.alter_column("publications", "number", nullable=True)
    op.add_column(
        "publications", sa.Column("refusals", sa.Integer(), server_default="0", nullable=False)
    )
    op.add_column("publications", sa.Column("retry_at", sa.DateTime(timezone=True)))
    op.add_column("publications", sa.Column("error", sa.Text()))
    op.add_column("runners", sa.Column("trouble", sa.Text(), nullable=True))
    op.add_column("steps", sa.Column("decision_id", sa.Integer(), nullable=True))
    op.add_column("steps", sa.Column("kind", sa.Text(), server_default="step", nullable=False))
    op.add_column("steps", sa.Column("fixed_by_id", sa.Integer(), nullable=True))
    op.add_column(
        "steps",
        sa.Column(
            "shares", postgresql.JSONB(astext_type=sa.Text()), server_default="[]", nullable=False
        ),
    )
    # Suspicions that were never confirmed. Their jobs keep what was measured.
    op.execute("DELETE FROM steps WHERE finding IS NULL")
    op.alter_column(
        "steps", "finding", existing_type=postgresql.JSONB(astext_type=sa.Text()), nullable=False
    )
    op.drop_index(
        op.f("ix_steps_project_id"),
        table_name="steps",
        postgresql_where="(state = ANY (ARRAY['confirming'::text, 'bisecting'::text]))",
    )
    op.create_index(
        op.f("ix_steps_project_id_state"), "steps", ["project_id", "state"], unique=False
    )
    op.drop_constraint(op.f("fk_steps_origin_id"), "steps", type_="foreignkey")
    op.drop_constraint(op.f("fk_steps_end_id"), "steps", type_="foreignkey")
    op.create_foreign_key(
        op.f("fk_steps_decision_id"),
        "steps",
        "decisions",
        ["decision_id"],
        ["id"],
        ondelete="SET NULL",
    )
    op.create_foreign_key(
        op.f("fk_steps_fixed_by_id"),
        "steps",
        "commits",
        ["fixed_by_id"],
        ["id"],
        ondelete="SET NULL",
    )
    op.drop_column("steps", "tried_hash")
    op.drop_column("steps", "end_id")
    op.drop_column("steps", "origin_id")
