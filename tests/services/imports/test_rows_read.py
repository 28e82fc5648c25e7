"""An import reads rows in proportion to its figures, whatever the planner believes."""

from datetime import date, timedelta

import pytest
from sqlalchemy import text

from ringbench.formats.importing import stream_results
from ringbench_server.core.db import transaction
from ringbench_server.imports.spool import Spool
from ringbench_server.imports.store import store_import

FIGURES = 500
READ = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = 'results'"
FILES = {
    "many series": lambda n: f"x{n},{1 + n},",
    "many runs of one series": lambda n: f"x,{1 + n},{date(2020, 1, 1) + timedelta(n)}",
}


def store(session, project, header, rows):
    figures = stream_results("\n".join([header, *rows]))[2]
    return store_import(session, project, Spool(figures))


@pytest.mark.parametrize("row", FILES.values(), ids=FILES)
def test_the_first_figures_without_a_commit(project, row):
    with transaction() as session:
        history = (f"h{n % 50},{1 + n},{n // 50:07x}" for n in range(2000))
        store(session, project, "name,cycles,commit", history)
        session.execute(text("ANALYZE results"))
        assert store(session, project, "name,cycles,date", map(row, range(FIGURES))) == FIGURES
        before = session.scalar(text(READ))
        more = map(row, range(FIGURES, 2 * FIGURES))
        assert store(session, project, "name,cycles,date", more) == FIGURES
        assert session.scalar(text(READ)) - before < 10 * FIGURES
