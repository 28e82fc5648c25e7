"""Synthetic history for the benchmark's own throwaway database."""

from sqlalchemy import text

from ringbench_server.core.db import engine

CASES, TESTBEDS = 1000, 10
PROJECT = "bench"

# Even testbeds count instructions and odd ones take times. The ids count from 1.
_FRAME = f"""
INSERT INTO projects (slug, private, settings) VALUES ('{PROJECT}', false, '{{}}');
INSERT INTO cases (project_id, scheme, impl, operation)
    SELECT 1, 'scheme' || n / 50, 'impl' || n / 5 % 10, 'op' || n % 5
    FROM generate_series(0, {CASES - 1}) n;
INSERT INTO testbeds (project_id, name, target, isa)
    SELECT 1, 'bed' || n, CASE n % 2 WHEN 0 THEN 'qemu-aarch64' ELSE 'native' END, 'aarch64'
    FROM generate_series(1, {TESTBEDS}) n;
INSERT INTO fingerprints (testbed_id, digest, fields) SELECT id, name, '{{}}' FROM testbeds;
INSERT INTO series (case_id, testbed_id, metric, unit)
    SELECT cases.id, testbeds.id, metric, metric FROM cases, testbeds,
        LATERAL (SELECT CASE target WHEN 'native' THEN 'cycles' ELSE 'instructions' END) m(metric)
    ORDER BY testbeds.id, cases.id
"""
_COMMIT = """
INSERT INTO commits (project_id, sha, position, subject, author, committed_at, imported)
VALUES (1, :sha, :position, 'Synthetic commit', 'benchmark', now(), false) RETURNING id"""
_JOBS = """
INSERT INTO jobs (project_id, testbed_id, commit_id, kind, purpose, priority, spec, trusted, carry,
    state, attempts, delivered, progress, log, unsettled, completed_spec)
SELECT 1, id, :commit, 'measure', 'history', 10, '{}', true, true, :state, 0, '{}', 0, '', false,
    CASE WHEN :measured THEN CAST('{}' AS jsonb) END
FROM testbeds"""
# A case's code changes every 50 commits, and its figure moves within 2%.
_RESULTS = """
INSERT INTO results (series_id, commit_id, fingerprint_id, value, carried, provenance, code_hash,
    samples, q1, q3, low, high)
SELECT id, :commit, testbed_id, value, (:position + case_id) % 50 > 0, provenance, md5(version),
    timed * 100, timed * value * 0.99, timed * value * 1.01, timed * value, timed * value
FROM series,
    LATERAL (SELECT id || '/' || (:position + case_id) / 50) a(version),
    LATERAL (SELECT CAST(100000 + hashtext(version) % 1000 AS float)) b(value),
    LATERAL (SELECT CASE metric WHEN 'cycles' THEN 1 END,
        CASE metric WHEN 'cycles' THEN 'measured' ELSE 'counted' END) c(timed, provenance)"""

# What the judge would store, had each timed change been run side by side.
_CHANGES = """
INSERT INTO changes (commit_id, series_id, base_id, verdict, ratio, reach, threshold, awaited,
    finding)
SELECT :commit, series.id, :base, verdict, ratio, timed * 0.003, threshold, false,
    jsonb_build_object('scheme', scheme, 'impl', impl, 'operation', operation, 'target', target,
        'testbed', name, 'metric', metric, 'unit', unit, 'verdict', verdict, 'ratio', ratio,
        'base', old, 'head', new, 'provenance', provenance,
        'method', CASE timed WHEN 1 THEN 'interleaved' ELSE 'direct' END)
FROM series JOIN cases ON cases.id = case_id JOIN testbeds ON testbeds.id = testbed_id,
    LATERAL (SELECT (:position + case_id) / 50, CAST(metric = 'cycles' AS int)) a(version, timed),
    LATERAL (SELECT 100000.0 + hashtext(series.id || '/' || version - 1) % 1000,
        100000.0 + hashtext(series.id || '/' || version) % 1000) b(old, new),
    LATERAL (SELECT new / old, 0.005 + 0.025 * timed,
        CASE timed WHEN 1 THEN 'measured' ELSE 'counted' END) c(ratio, threshold, provenance),
    LATERAL (SELECT CASE WHEN ratio > 1 + threshold THEN 'regressed'
        WHEN 1 / ratio > 1 + threshold THEN 'improved' ELSE 'unchanged' END) d(verdict)
WHERE (:position + case_id) % 50 = 0 AND :position > 0"""
_VERDICTS = f"""
INSERT INTO verdicts (commit_id, testbed_id, verdict, base_id, since, suspects, same_code, remarks,
    findings, on_branch, reviewed)
SELECT :commit, testbeds.id, CASE count(*) FILTER (WHERE verdict = 'regressed')
    WHEN 0 THEN 'unchanged' ELSE 'regressed' END, :base, :position - 1, 1, {CASES} - count(*),
    '{{"verdict": "unchanged"}}', '{{}}', true, true
FROM testbeds LEFT JOIN (changes JOIN series ON series.id = series_id AND commit_id = :commit)
    ON testbed_id = testbeds.id
GROUP BY testbeds.id"""


def sha_at(position: int) -> str:
    return f"{position:040x}"


def create_frame() -> None:
    with engine().begin() as connection:
        for statement in _FRAME.split(";"):
            connection.execute(text(statement))


def add_commits(positions: range, measured: bool) -> None:
    """Commit by commit, so that a series lies scattered over the table as it does in use."""
    with engine().begin() as connection:
        # The references are right by construction, and checking them would triple the time.
        connection.execute(text("SET LOCAL session_replication_role = replica"))
        for position in positions:
            row = {"sha": sha_at(position), "position": position}
            row["commit"] = connection.scalar(text(_COMMIT), row)
            row |= {"state": "done" if measured else "queued", "measured": measured}
            # Ids count from 1, and positions from 0.
            row["base"] = position or None
            for statement in (_JOBS, *[_RESULTS, _CHANGES, _VERDICTS] * measured):
                connection.execute(text(statement), row)
    with engine().execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
        connection.execute(text("VACUUM ANALYZE" if measured else "ANALYZE jobs, commits"))
