import re

import pytest

from generator import manifest
from generator.emit import back_end, emit
from generator.model import PlanError

# Between them, these have every back end's every module.
LABELS = [
    *("lightsaber/" + name for name in ("c-tmvp4-block", "m4-tmvp4-block", "m4-ntt", "neon-ntt")),
    *("sntrup761/" + name for name in ("c-mixed1530", "avx2-rader", "neon-rader", "m4-mixed1530")),
    *("ntrulpr653/" + name for name in ("avx512-cosets", "neon-cosets", "m4-toom4")),
    "lightsaber/m4-ntt-stack",
    "ntruhps2048509/avx512-tmvp",
]
# Where a function starts in Thumb-2, in A64 and in C.
FUNCTION = re.compile(
    r"^(?:\.section \.text\.|\.text$|(?:__attribute__\S* .*|void \w+\(.*\) )\{$)", re.M
)


@pytest.mark.parametrize("label", LABELS)
def test_a_generated_file_says_what_made_it_and_what_each_stage_does(tmp_path, label):
    emit(manifest.find(*label.split("/")), tmp_path)
    stages = 0
    for path in tmp_path.iterdir():
        text = path.read_text()
        assert text.startswith("/* Made by Ringbench's generate.py from "), path.name
        for start in FUNCTION.finditer(text):
            if not re.match(r"void (ring|poly)_mul", text[start.start() :]):
                before = text[: start.start()]
                about = before[before.rindex("/*") :].rpartition("):")[2]
                assert about.endswith("*/\n") and len(about.split()) > 4, text[start.start() :][:99]
                stages += 1
    assert stages >= 3


def test_an_unknown_generator_is_named():
    with pytest.raises(PlanError, match=r"generator c\.nothing: there is no module"):
        back_end("c.nothing")
