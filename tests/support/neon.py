"""Single Neon functions, called on any operands under QEMU."""

import struct
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from generator import manifest
from tests.support.matrix import IMPLS, built, strict_bench

SERVER = Path(__file__).with_name("neon_calls.c")
ARGUMENTS = 4


class NeonProgram:
    """A context manager. `call` updates its NumPy arguments, as a C call would."""

    def __init__(self, inputs, prefix="rb_"):
        self._prefix = prefix
        self._folder = tempfile.TemporaryDirectory()
        program = Path(self._folder.name) / "calls"
        include = f"-I{manifest.ROOT / 'common'}"
        link = ["aarch64-linux-gnu-gcc", "-static", "-Wall", "-Werror", include, "-o", program]
        subprocess.run([*link, SERVER, *inputs], check=True)
        listing = subprocess.check_output(["nm", "--portability", "-g", program], text=True)
        symbols = (line.split() for line in listing.splitlines())
        self._addresses = {words[0]: int(words[2], 16) for words in symbols if words[1] == "T"}
        command = ["qemu-aarch64", "-cpu", "cortex-a72", program]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    @classmethod
    def of(cls, label):
        impl = next(impl for impl in IMPLS if impl.label == label)
        return cls(built(strict_bench("qemu-aarch64"), impl).objects, impl.prefix)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.communicate()
        self._folder.cleanup()

    def _read(self, length):
        data = self._process.stdout.read(length)
        assert len(data) == length, f"the call crashed with status {self._process.wait()}"
        return data

    def call(self, name, *arguments):
        request = struct.pack("<q", self._addresses[self._prefix + name])
        for argument in (*arguments, *[0] * (ARGUMENTS - len(arguments))):
            if isinstance(argument, int):
                request += struct.pack("<qq", -1, argument)
            else:
                request += struct.pack("<q", len(bytes(argument))) + bytes(argument)
        self._process.stdin.write(request)
        self._process.stdin.flush()
        result, _ = struct.unpack("<ii", self._read(8))
        for argument in arguments:
            if isinstance(argument, bytes):
                assert self._read(len(argument)) == argument, "an input changed"
            elif not isinstance(argument, int):
                argument[:] = np.frombuffer(self._read(argument.nbytes), argument.dtype)
        return result

    def output(self, name, length, *arguments):
        """What the function writes to its first argument."""
        out = np.full(length, 0xA5, np.uint8)
        self.call(name, out, *arguments)
        return out.tobytes()
