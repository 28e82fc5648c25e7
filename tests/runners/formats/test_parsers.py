import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from ringbench.formats.importing import read_results
from ringbench.formats.parsers import PARSERS
from ringbench.formats.source import Options
from ringbench.formats.text import FormatError

SAMPLES = Path(__file__).parent / "samples"

EXPECTED = {
    "pqm4.csv": (
        "pqm4",
        {
            "toykem/m4f/keypair cycles": (1200300, "cycles"),
            "toykem/m4f/encaps cycles": (45600, "cycles"),
            "toysig/ref/keypair stack-bytes": (2048, "bytes"),
            "toysig/ref/sign stack-bytes": (31000, "bytes"),
            "toykem/m4f/keypair hashing-share": (61.5, "percent"),
            "toykem/m4f/encaps hashing-share": (0, "percent"),
            "toykem/m4f/all text-bytes": (15000, "bytes"),
            "toykem/m4f/all data-bytes": (8, "bytes"),
            "toykem/m4f/all bss-bytes": (16, "bytes"),
            "toykem/m4f/all total-bytes": (15024, "bytes"),
        },
    ),
    "custom.json": (
        "github-action-custom",
        {
            "toykem/avx2/encaps time": (9880, "ns"),
            "Peak memory/default/all megabytes": (12, "Megabytes"),
        },
    ),
    "google.json": (
        "google-benchmark",
        {
            "toykem/default/encaps real-time": (20500, "ns"),
            "toykem/default/encaps cpu-time": (20250, "ns"),
            "toykem/default/encaps cycles": (41000, "cycles"),
            "BM_Hash/64/default/all real-time": (320, "ns"),
            "BM_Hash/64/default/all cpu-time": (300, "ns"),
        },
    ),
    "bencher.json": (
        "bencher",
        {
            "toykem/default/decaps latency": (1500.5, "ns"),
            "toykem/default/decaps cycles": (4500, "cycles"),
            "libtoy.a/default/all file-size": (20480, "bytes"),
            "libtoy.a/default/all build-time": (1.25e9, "ns"),
        },
    ),
    "liboqs.txt": (
        "liboqs",
        {
            "ToyKEM-768/default/keypair time": (15125, "ns"),
            "ToyKEM-768/default/keypair cycles": (30250, "cycles"),
        },
    ),
    "plain.csv": (
        "csv",
        {
            "toykem/ref/keypair cycles": (1234567, "cycles"),
            "toykem/ref/encaps time": (12.5e6, "ns"),
            "toykem/opt/keypair cycles": (51369, "cycles"),
        },
    ),
    "ringbench.json": ("ringbench", {"toykem/ref/mul ticks": (7100.5, "ticks")}),
    "supercop.txt": (
        "supercop",
        {
            "toykem/avx2/encaps cycles": (115, "cycles"),
            "toykem/avx2/encaps+decaps cycles": (300, "cycles"),
            "toykem/ref/encaps+decaps cycles": (800, "cycles"),
            "toysig/neon/keypair ticks": (70, "ticks"),
            "toysig/neon/sign ticks": (500, "ticks"),
            "toysig/neon/verify ticks": (200, "ticks"),
        },
    ),
    "criterion.txt": (
        "criterion",
        {
            "toykem/default/keypair time": (1025, "ns"),
            "ToyKEM 768/portable/keypair time": (1.25e6, "ns"),
        },
    ),
    "libtest.txt": (
        "criterion",
        {"toykem/default/encaps time": (12345.5, "ns"), "toykem/default/decaps time": (7816, "ns")},
    ),
    "criterion.jsonl": ("criterion-json", {"rustkem/default/encaps time": (2500.5, "ns")}),
    "mlkem-native.txt": (
        "mlkem-native",
        {
            "ML-KEM-512/opt/keypair cycles": (9000, "cycles"),
            "ML-KEM-512/opt/encaps cycles": (11000, "cycles"),
            "ML-KEM-768/no_opt/keypair cycles": (45000, "cycles"),
        },
    ),
    "openssl.txt": (
        "openssl",
        {
            "toyhash/openssl/16-bytes bytes-per-second": (80000250, "bytes/s"),
            "toyhash/openssl/64-bytes bytes-per-second": (9000, "bytes/s"),
            "253 bits ecdh (X25519)/openssl/op time": (40000, "ns"),
            "rsa2048/openssl/keypair time": (81234000, "ns"),
            "rsa2048/openssl/encaps time": (25000, "ns"),
            "rsa2048/openssl/decaps time": (40000, "ns"),
            "rsa2048/openssl/sign-keypair time": (8e7, "ns"),
            "rsa2048/openssl/sign time": (500000, "ns"),
            "rsa2048/openssl/verify time": (20000, "ns"),
        },
    ),
}
EXPECTED["pqm4.md"] = EXPECTED["pqm4.csv"]


def sample(name):
    return (SAMPLES / name).read_text(encoding="utf-8")


def read(text, **options):
    return read_results(text.encode(), Options(**options)).results


def values(figures):
    return {f"{f.scheme}/{f.impl}/{f.operation} {f.metric}": (f.value, f.unit) for f in figures}


@pytest.mark.parametrize("name", EXPECTED)
def test_each_format_is_recognised_and_read(name):
    imported = read_results(sample(name).encode())
    assert (imported.format, values(imported.results)) == EXPECTED[name]
    assert {figure.provenance for figure in imported.results} == {"imported"}


def test_data_js_gives_the_whole_history():
    assert [
        (f.testbed, f.commit, f.subject, f.timestamp, f.value) for f in read(sample("data.js"))
    ] == [
        ("Board A", "a" * 40, "First", datetime(2023, 11, 14, 22, 13, 20, tzinfo=UTC), 51000),
        ("Board A", "b" * 40, "Second", datetime(2023, 11, 15, 22, 13, 20, tzinfo=UTC), 49000),
    ]


def test_a_conversion_keeps_what_the_file_said():
    figure = read(sample("custom.json"))[0]
    assert (figure.source_value, figure.source_unit) == (9.88, "us")
    assert figure.note == "9.88 us in the file; range 2%; warm"


def test_liboqs_timer_column_is_not_taken_for_cycles():
    text = sample("liboqs.txt").replace("CPU cycles: mean", "High-prec time (ns): mean")
    assert values(read(text))["ToyKEM-768/default/keypair high-prec-time"] == (30250, "ns")


def test_liboqs_commit_counts_only_for_an_unmodified_build():
    text = sample("liboqs.txt")
    assert read(text)[0].commit == "c" * 40
    assert read(text.replace("c" * 40, "c" * 40 + " (+ local modifications)"))[0].commit is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", [*EXPECTED, "data.js"])
def test_encodings_and_line_ends_do_not_matter(name, encoding):
    saved = sample(name).replace("\n", "\r\n").encode(encoding)
    assert read_results(saved).results == read(sample(name))


def test_a_european_spreadsheet_reads_like_the_clean_file():
    saved = (
        "sep=;\nResults of January;;\n\n"
        " SCHEME ;Implementation;Operation;VALUE;Unit;Testbed;Date;;\n"
        "toykem;ref;keypair;1.234.567;cycles;Café board;2024-01-31;;\n;;;;\n"
        "toykem;ref;encaps;12,5;ms;Café board;31.01.2024\n"
        "toykem;opt;keypair;51.369;cycles;Café board;2024/02/01\n"
    )
    assert read(saved) == read(sample("plain.csv"))


def test_pqm4_with_semicolons_and_separators():
    saved = sample("pqm4.csv").replace(",", ";").replace("61.5", "61,5").replace("0.0", "0,0")
    assert read(saved.replace("45600", "45.600")) == read(sample("pqm4.csv"))


def test_text_copied_from_a_page_reads_the_same():
    assert read(f"```csv\n{sample('pqm4.csv')}```\n") == read(sample("pqm4.csv"))
    printed = sample("mlkem-native.txt")
    assert read(printed.replace(" ", "\N{NO-BREAK SPACE}")) == read(printed)


def test_wide_tables_and_units_in_headings_or_cells():
    assert values(read("scheme,keygen [kcycles],encaps (us)\na,1.5,2\nb,,3\n")) == {
        "a/default/keypair cycles": (1500, "cycles"),
        "a/default/encaps time": (2000, "ns"),
        "b/default/encaps time": (3000, "ns"),
    }
    assert values(read("name,value\na sign,2 KiB\n")) == {"a/default/sign bytes": (2048, "bytes")}


def test_options_supply_what_the_file_lacks():
    options = {"units": {"": "cycles"}, "impl": "mine", "testbed": "pi", "commit": "ABCDEF1"}
    (f,) = read("name;value\nx;1,234\n", decimal="comma", **options)
    assert (f.value, f.unit, f.impl, f.testbed, f.commit) == (
        1.234,
        "cycles",
        "mine",
        "pi",
        "abcdef1",
    )


def test_the_scheme_of_a_file_that_names_none():
    assert values(read(sample("pq-crystals.txt"), scheme="k")) == {
        "k/default/NTT ticks": (700, "ticks"),
        "k/default/encaps ticks": (21000, "ticks"),
    }
    counted = read(sample("pq-crystals.txt"), scheme="k", units={"": "cycles"})
    assert {figure.metric for figure in counted} == {"cycles"}
    for text in ("   sign cycles (avg) = 5\n", "operation,cycles\nsign,5", "name,cycles\nsign,5"):
        assert values(read(text, scheme="k")) == {"k/default/sign cycles": (5, "cycles")}
    (under_make,) = read("test/build/mlkem768/bin/bench_mlkem768\nkeypair cycles=5\n", scheme="k")
    assert under_make.scheme == "ML-KEM-768"


@pytest.mark.parametrize(
    ("name", "case"),
    [
        (
            "ml_kem_768/encap/real_time/threads:2",
            ("ml_kem_768", "default/real_time/threads:2", "encaps"),
        ),
        ("ml_dsa_44/sign/32", ("ml_dsa_44", "default/32", "sign")),
        ("saber/avx2/decaps/min_time:2.000", ("saber", "avx2/min_time:2.000", "decaps")),
        ("saber/decaps/avx2", ("saber", "avx2", "decaps")),
        ("BM_Hash/64", ("BM_Hash/64", "default", "all")),
    ],
)
def test_what_follows_the_operation_in_a_name_joins_the_impl(name, case):
    row = {"name": name, "real_time": 2, "cpu_time": 1, "time_unit": "ns"}
    figures = read(json.dumps({"benchmarks": [row]}))
    assert {(f.scheme, f.impl, f.operation) for f in figures} == {case}


def test_supercop_says_where_a_figure_comes_from_and_what_it_left_out():
    parsed = read_results(sample("supercop.txt").encode())
    first = parsed.results[0]
    assert (first.testbed, first.timestamp) == ("box-amd64", datetime(2026, 2, 3, tzinfo=UTC))
    assert "gcc -O2 13.2.0" in first.note
    assert [what.partition(":")[0] for what in parsed.skipped] == ["line 3", "line 16"]


@pytest.mark.parametrize(
    ("rows", "line"),
    [
        (["a,1,kcycles", "c,,kcycles", "b,2,kcycles"], 3),
        (["a,1,kcycles", "c,N/A,", "b,2,kcycles"], 3),
        ([",[kcycles],", "a,1,", "b,2,"], 2),
        (["unit,kcycles,", "a,1,", "b,2,"], 2),
        (["a,1,kcycles", "b,2,kcycles", "Total:,3,kcycles"], 4),
        (["a,1,kcycles", "b,2,kcycles", "Average,1.5,"], 4),
    ],
)
def test_gaps_units_and_totals_are_skipped_and_said(rows, line):
    parsed = read_results("\n".join(["name,value,unit", *rows]).encode())
    assert [(f.scheme, f.value) for f in parsed.results] == [("a", 1000), ("b", 2000)]
    assert [what.partition(":")[0] for what in parsed.skipped] == [f"line {line}"]


@pytest.mark.parametrize(("name", "cell"), [("pqm4.csv", "31000"), ("liboqs.txt", "30250")])
def test_a_gap_in_a_tools_table_costs_one_figure(name, cell):
    parsed = read_results(sample(name).replace(cell, "n/a").encode())
    assert (len(parsed.results), len(parsed.skipped)) == (len(read(sample(name))) - 1, 1)


def test_a_case_that_is_called_total_is_kept():
    assert len(read("scheme,operation,cycles\na,encaps,1\na,total,2\ntotal,encaps,3\n")) == 3


def test_the_dates_of_a_column_settle_each_other():
    figures = read("name,cycles,date\na,1,01/02/2024\nb,1,31/12/2024\n")
    assert figures[0].timestamp == datetime(2024, 2, 1, tzinfo=UTC)


def test_every_format_has_a_sample_to_fuzz():
    found = {
        read_results(path.read_bytes(), Options(scheme="k")).format for path in SAMPLES.iterdir()
    }
    assert found == set(PARSERS)


def test_a_repeated_row_counts_once():
    assert len(read("name,cycles\nx,1\nx,1\n")) == 1


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("name;cycles\n\nx;1,234\n", 3, "ambiguous: 1.234 or 1234"),
        ('name,value,unit\nx,"1,234",us\n', 2, "ambiguous"),
        ("name;cycles\nx;1,5\ny;2.5\n", 3, "different decimal marks"),
        ("name,cycles\nx,1,234\n", 2, "3 cells under 2 headings"),
        ("name,cycles\nx,1\ny,fast\n", 3, "'fast' is not a number"),
        ("name,cycles\nx,-4\n", 2, "not between 0"),
        ("name,cycles\nx,\n", None, "no figures; skipped line 2"),
        ('name,cycles\nx,1\n"y,2\n', 3, "quoted cell"),
        ("name,value\nx,4\n", 2, "no unit"),
        ("name,value (us),unit\nx,4,ms\n", 2, "two units"),
        ("name,metric,value,unit\nx,cycles,4,us\n", 2, "cycles cannot be in"),
        ("name,cycles\nx,1\nx,2\n", 3, "a second, different"),
        ("name,cycles,date\nx,1,01/02/2024\n", 2, "ambiguous"),
        ("name,cycles,commit\nx,1,--help\n", 2, "hex digits"),
        ("name,cycles\nx\x1b[2J,1\n", 2, "unprintable"),
        ("name,value,Value\nx,1,2\n", 1, "two columns"),
        (sample("pqm4.csv").replace("2048,31000", "2048"), 8, "only 3 cells"),
        (sample("pqm4.csv").replace("Scheme,", "Schema,", 1), 4, "no pqm4 header row above"),
        ("name,cycles\nx,1\nname,ticks\nx,2\n", 3, "a second table"),
        ("// saved by hand\n" + sample("custom.json"), 2, "comes before the JSON"),
        (sample("liboqs.txt").replace("30250", "3o25o"), 8, "not a number"),
        (sample("pq-crystals.txt"), 2, "--scheme"),
        ("  keypair cycles = 0\n", 1, "no counter"),
        (sample("supercop.txt").replace("+400-2+0", "+400-"), 10, "no list of timings"),
        (sample("criterion.txt").replace(" 1.1000 µs]", ""), 3, "three figures"),
        (sample("criterion.txt").replace("µ", "┬╡"), 3, "garbled"),
        ("\n" + sample("criterion.jsonl").replace("2500.5", "[]"), 2, "finite number"),
        (sample("openssl.txt").replace("   50000.0", ""), 11, "3 times and 3 rates"),
        (sample("data.js").replace("49000", "NaN"), 13, "finite number"),
        (sample("custom.json").replace(', "value": 12', ""), 3, "'value' is missing"),
        (sample("custom.json").replace('"value": 12', '"value": 1, "value": 2'), 3, "twice"),
        (sample("custom.json")[:-12], 3, "not valid JSON"),
        ('{"x":\n {"energy": {"value": 1}}}', 2, "--unit energy=UNIT"),
        ("[" * 40 + "]" * 40, None, "nested"),
        ("[" * 100_000, None, "nested"),
        ('[{"a":' * 16 + "[]" + "}]" * 16, None, "nested"),
        ("[" + "1," * 4_000_001 + "1]", None, "4,000,000 values"),
        ('[{"name": "x", "unit": "ns", "value": 1}]\n;', 2, "extra data"),
        ('\nwindow.BENCHMARK_DATA =\n {"entries": {"a":\n 1}};', 4, "must be a list"),
        ("[" + "{}," * 1_000_000 + "{}]", None, "1,000,000 objects and lists"),
        ("name,cycles\n" + "x,1\n" * 250_000, None, "250,000 lines"),
        ("name,keygen,encaps,decaps,sign,verify\n" + "x\n" * 50_000, 40_002, "200,000 gaps"),
        ("name,keygen,encaps,decaps,sign,verify\n" + "x\n" * 80_001, None, "400,000 cells"),
        ("name,cycles\n", None, "no figures"),
        (" \n", None, "empty"),
        ("PK\x03\x04", None, "workbook"),
        ("hello\n", 1, "the format is none of"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_gets_its_line_and_cause(text, line, cause):
    with pytest.raises(FormatError) as refusal:
        read(text)
    assert refusal.value.line == line
    assert cause in refusal.value.cause


@pytest.mark.parametrize(
    "text",
    [
        # Tables and lists are refused by their length, before any figure is read.
        "name,cycles\n" + "x,unread\n" * 3,
        json.dumps([{"name": "unread"}] * 3),
        json.dumps([{"scheme": "unread"}] * 3),
        sample("supercop.txt"),
    ],
    ids=["table", "custom", "own", "text"],
)
def test_too_many_figures_are_refused(monkeypatch, text):
    monkeypatch.setattr("ringbench.formats.source.MAX_FIGURES", 2)
    with pytest.raises(FormatError, match="more than 2 figures"):
        read(text)
