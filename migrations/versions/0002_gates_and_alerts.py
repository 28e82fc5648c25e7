"""Gates and alerts"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "acceptances",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("commit", sa.Text(), nullable=False),
        sa.Column("cases", sa.Text(), nullable=False),
        sa.Column("who", sa.Text(), nullable=False),
        sa.Column("why", sa.Text(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_acceptances_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_acceptances")),
        sa.UniqueConstraint(
            "project_id", "commit", "cases", name=op.f("uq_acceptances_project_id_commit_cases")
        ),
    )
    op.create_table(
        "alert_webhooks",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("paused_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_alert_webhooks_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("project_id", name=op.f("pk_alert_webhooks")),
    )
    op.create_table(
        "forge_links",
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("api_url", sa.Text(), nullable=False),
        sa.Column("repository", sa.Text(), nullable=False),
        sa.Column("token", sa.Text(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("paused_until", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["projects.id"],
            name=op.f("fk_forge_links_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("project_id", name=op.f("pk_forge_links")),
    )
    op.create_table(
        "gates",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column(
            "request", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=False
        ),
        sa.Column("ref", sa.Text(), nullable=True),
        sa.Column("trusted", sa.Boolean(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("base", sa.Text(), nullable=True),
        sa.Column("head", sa.Text(), nullable=True),
        sa.Column("required_testbeds", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("problems", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column(
            "comparison", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True
        ),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("deadline", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_gates_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_gates")),
    )
    op.create_index(op.f("ix_gates_project_id_head"), "gates", ["project_id", "head"], unique=False)
    op.create_index(op.f("ix_gates_project_id_ref"), "gates", ["project_id", "ref"], unique=False)
    op.create_index(
        op.f("ix_gates_state"),
        "gates",
        ["state"],
        unique=False,
        postgresql_where=sa.text("state NOT IN ('done', 'superseded')"),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("commit_id", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("who", sa.Text(), nullable=True),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("announced", sa.Text(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_alerts_commit_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_alerts_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sa.UniqueConstraint("commit_id", name=op.f("uq_alerts_commit_id")),
    )
    op.create_index(
        op.f("ix_alerts_project_id_state"), "alerts", ["project_id", "state"], unique=False
    )
    op.create_table(
        "analyses",
        sa.Column("testbed_id", sa.Integer(), nullable=False),
        sa.Column("requested", sa.Integer(), nullable=False),
        sa.Column("completed", sa.Integer(), nullable=False),
        sa.Column("tip_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["testbed_id"], ["testbeds.id"], name=op.f("fk_analyses_testbed_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["tip_id"], ["commits.id"], name=op.f("fk_analyses_tip_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("testbed_id", name=op.f("pk_analyses")),
    )
    op.create_table(
        "publications",
        sa.Column("gate_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["gate_id"], ["gates.id"], name=op.f("fk_publications_gate_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("gate_id", name=op.f("pk_publications")),
    )
    op.create_table(
        "levels",
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("commit_id", sa.Integer(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.Column("ratio", sa.Double(), nullable=True),
        sa.Column("noise", sa.Double(), nullable=True),
        sa.Column("exact", sa.Boolean(), nullable=False),
        sa.Column("fingerprint_id", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_levels_commit_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_levels_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("series_id", "commit_id", name=op.f("pk_levels")),
    )
    op.create_index(op.f("ix_levels_commit_id"), "levels", ["commit_id"], unique=False)
    op.create_table(
        "steps",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("project_id", sa.Integer(), nullable=False),
        sa.Column("series_id", sa.Integer(), nullable=False),
        sa.Column("alert_id", sa.Integer(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("origin_id", sa.Integer(), nullable=False),
        sa.Column("end_id", sa.Integer(), nullable=False),
        sa.Column("good_id", sa.Integer(), nullable=False),
        sa.Column("bad_id", sa.Integer(), nullable=False),
        sa.Column(
            "finding", postgresql.JSONB(none_as_null=True, astext_type=sa.Text()), nullable=True
        ),
        sa.Column("tried_hash", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["alert_id"], ["alerts.id"], name=op.f("fk_steps_alert_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["bad_id"], ["commits.id"], name=op.f("fk_steps_bad_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["end_id"], ["commits.id"], name=op.f("fk_steps_end_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["good_id"], ["commits.id"], name=op.f("fk_steps_good_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["origin_id"], ["commits.id"], name=op.f("fk_steps_origin_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["projects.id"], name=op.f("fk_steps_project_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["series_id"], ["series.id"], name=op.f("fk_steps_series_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_steps")),
    )
    op.create_index(op.f("ix_steps_alert_id"), "steps", ["alert_id"], unique=False)
    op.create_index(op.f("ix_steps_bad_id"), "steps", ["bad_id"], unique=False)
    op.create_index(
        op.f("ix_steps_project_id"),
        "steps",
        ["project_id"],
        unique=False,
        postgresql_where=sa.text("state IN ('confirming', 'bisecting')"),
    )
    op.create_index(op.f("ix_steps_series_id"), "steps", ["series_id"], unique=False)
    op.create_table(
        "gate_jobs",
        sa.Column("job_id", sa.Integer(), nullable=False),
        sa.Column("gate_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["gate_id"], ["gates.id"], name=op.f("fk_gate_jobs_gate_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("fk_gate_jobs_job_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("job_id", name=op.f("pk_gate_jobs")),
    )
    op.create_index(op.f("ix_gate_jobs_gate_id"), "gate_jobs", ["gate_id"], unique=False)
    op.create_table(
        "probes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("step_id", sa.Integer(), nullable=False),
        sa.Column("base_id", sa.Integer(), nullable=False),
        sa.Column("head_id", sa.Integer(), nullable=False),
        sa.Column("job_id", sa.Integer(), nullable=True),
        sa.Column("verdict", sa.Text(), nullable=True),
        sa.Column("ratio", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["base_id"], ["commits.id"], name=op.f("fk_probes_base_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["head_id"], ["commits.id"], name=op.f("fk_probes_head_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["job_id"], ["jobs.id"], name=op.f("fk_probes_job_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["step_id"], ["steps.id"], name=op.f("fk_probes_step_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_probes")),
    )
    op.create_index(
        op.f("ix_probes_id"),
        "probes",
        ["id"],
        unique=False,
        postgresql_where=sa.text("verdict IS NULL"),
    )
    op.create_index(op.f("ix_probes_step_id"), "probes", ["step_id"], unique=False)


def downgrade() -> None:
    op.drop_index(op.f("ix_probes_step_id"), table_name="probes")
    op.drop_index(
        op.f("ix_probes_id"), table_name="probes", postgresql_where=sa.text("verdict IS NULL")
    )
    op.drop_table("probes")
    op.drop_index(op.f("ix_gate_jobs_gate_id"), table_name="gate_jobs")
    op.drop_table("gate_jobs")
    op.drop_index(op.f("ix_steps_series_id"), table_name="steps")
    op.drop_index(
        op.f("ix_steps_project_id"),
        table_name="steps",
        postgresql_where=sa.text("state IN ('confirming', 'bisecting')"),
    )
    op.drop_index(op.f("ix_steps_bad_id"), table_name="steps")
    op.drop_index(op.f("ix_steps_alert_id"), table_name="steps")
    op.drop_table("steps")
    op.drop_index(op.f("ix_levels_commit_id"), table_name="levels")
    op.drop_table("levels")
    op.drop_table("publications")
    op.drop_table("analyses")
    op.drop_index(op.f("ix_alerts_project_id_state"), table_name="alerts")
    op.drop_table("alerts")
    op.drop_index(
        op.f("ix_gates_state"),
        table_name="gates",
        postgresql_where=sa.text("state NOT IN ('done', 'superseded')"),
    )
    op.drop_index(op.f("ix_gates_project_id_ref"), table_name="gates")
    op.drop_index(op.f("ix_gates_project_id_head"), table_name="gates")
    op.drop_table("gates")
    op.drop_table("forge_links")
    op.drop_table("alert_webhooks")
    op.drop_table("acceptances")
