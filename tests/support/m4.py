"""Single Cortex-M4 functions, called on any operands under QEMU."""

import struct
import subprocess
from pathlib import Path

import numpy as np
from elftools.elf.elffile import ELFFile

from generator import manifest
from tests.support.matrix import IMPLS, built, strict_bench

CALLER = Path(__file__).with_name("m4_calls.c")
FLAGS = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-O1"]
ALIGNMENT = 32
GUARD = b"\xa5" * ALIGNMENT


class M4Program:
    def __init__(self, folder, inputs, prefix="rb_"):
        self._prefix, self._path = prefix, folder / "calls"
        link = ["arm-none-eabi-gcc", *FLAGS, "-Wall", "-Werror", "-nostartfiles", "-o", self._path]
        subprocess.run([*link, f"-I{manifest.ROOT / 'common'}", CALLER, *inputs], check=True)
        with self._path.open("rb") as stream:
            symbols = ELFFile(stream).get_section_by_name(".symtab").iter_symbols()
            self._addresses = {symbol.name: symbol["st_value"] for symbol in symbols}

    @classmethod
    def of(cls, folder, label):
        impl = next(impl for impl in IMPLS if impl.label == label)
        return cls(folder, built(strict_bench("qemu-cortex-m4"), impl).objects, impl.prefix)

    def call(self, name, *arguments):
        """Updates the NumPy arguments as a C call would, and fails if any other byte changed."""
        image, words, arrays = bytearray(ALIGNMENT), [self._addresses[self._prefix + name]], {}
        for argument in arguments:
            if isinstance(argument, int):
                words.append(argument)
                continue
            image += GUARD
            if isinstance(argument, np.ndarray):
                arrays[len(image)] = argument
            words.append(self._addresses["memory"] + len(image))
            image += bytes(argument)
            image += GUARD[: -len(image) % ALIGNMENT]
        image += GUARD
        struct.pack_into(f"<{len(words)}I", image, 0, *words)
        after = subprocess.check_output(["qemu-arm", "-cpu", "max", self._path], input=image)
        for start, array in arrays.items():
            array[:] = np.frombuffer(after, array.dtype, len(array), start)
            image[start : start + array.nbytes] = bytes(array)
        assert after[4:] == image[4:], "the call wrote outside its outputs"
        return int.from_bytes(after[:4], "little", signed=True)

    def output(self, name, length, dtype, *arguments):
        """What the function writes to its first argument."""
        out = np.full(length, 0x5A, dtype)
        self.call(name, out, *arguments)
        return out
