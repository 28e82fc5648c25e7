import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ringbench.formats.exporting import to_csv, to_json, to_latex, to_markdown
from ringbench.formats.figure import Figure
from ringbench.formats.importing import read_results


def figure(**changes):
    fields = {"scheme": "kem", "impl": "ref", "operation": "encaps", "value": 1234567}
    fields |= {"target": "native", "testbed": "pi", "metric": "cycles", "unit": "cycles"}
    return Figure(**{**fields, "provenance": "measured", **changes})


FIGURES = [figure(), figure(operation="keypair", value=12.5), figure(impl="neon", value=1000)]
NAMES = (
    st.text("ab1 ,;\"'=+-@#|\\é", min_size=1).map(lambda text: " ".join(text.split())).filter(bool)
)


@pytest.mark.parametrize("write", [to_csv, to_json])
@settings(derandomize=True, deadline=None, max_examples=150)
@given(NAMES, NAMES, st.floats(0, 1e20))
def test_csv_and_json_read_back_exactly(write, scheme, impl, value):
    written = write([figure(scheme=scheme, impl=impl, value=value, commit="ab" * 20)])
    (read,) = read_results(written.encode()).results
    assert (read.scheme, read.impl, read.value, read.commit) == (scheme, impl, value, "ab" * 20)


def test_csv_cells_are_not_formulas():
    (row,) = csv.DictReader(io.StringIO(to_csv([figure(scheme="=1+1")])))
    assert row["scheme"] == "'=1+1"


def test_markdown_has_a_column_per_operation():
    assert to_markdown(FIGURES).splitlines() == [
        "**cycles on pi (measured)**",
        "",
        "| Scheme | Implementation | keypair | encaps |",
        "| --- | --- | ---: | ---: |",
        "| kem | neon | – | 1,000 |",
        "| kem | ref | 12.5 | 1,234,567 |",
    ]


def test_latex_is_a_booktabs_table():
    lines = [line.strip() for line in to_latex(FIGURES).splitlines()]
    assert lines[lines.index(r"\begin{tabular}{llrr}") + 1 : lines.index(r"\end{tabular}")] == [
        r"\toprule",
        r"Scheme & Implementation & keypair & encaps \\",
        r"\midrule",
        r"kem & neon & – & 1,000 \\",
        r"kem & ref & 12.5 & 1,234,567 \\",
        r"\bottomrule",
    ]


def test_a_latex_table_longer_than_a_page_is_continued():
    tables = to_latex([figure(impl=f"impl{n:02}") for n in range(41)]).split(r"\begin{table}")[1:]
    assert [(table.count("impl"), "continued" in table) for table in tables] == [
        (40, False),
        (1, True),
    ]


def test_names_stay_text():
    hostile = [figure(scheme="[a|<b>&\\input{x}_%")]
    assert r"| \[a\|\<b\>\&\\input{x}\_% |" in to_markdown(hostile)
    assert (
        r"{[}a\textbar{}\textless{}b\textgreater{}\&\textbackslash{}input\{x\}\_\% &"
        in to_latex(hostile)
    )


def test_kinds_of_figure_never_share_a_table():
    estimate = figure(metric="model-cycles", provenance="estimated", note="within 6%")
    text = to_markdown([figure(), figure(provenance="imported"), estimate])
    assert [line for line in text.splitlines() if line.startswith("**")] == [
        "**cycles on pi (imported)**",
        "**cycles on pi (measured)**",
        "**model-cycles in cycles on pi (estimated: within 6%)**",
    ]


def test_figures_of_several_commits_get_a_commit_column():
    text = to_markdown([figure(commit="a" * 40), figure(commit="b" * 40, value=7)])
    assert "| kem | ref | bbbbbbbbbb | 7 |" in text
