"""Reads linked programs: their code and functions."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from pathlib import Path

import capstone
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile

_FUNCTION, _UNTYPED, _LOCAL = 2, 0, 0
_MACH_O = b"\xcf\xfa\xed\xfe"
_MACH_O_SEGMENT = 0x19
_MACH_O_ZERO_FILL = 1
_DECODERS = {
    "EM_X86_64": (capstone.CS_ARCH_X86, capstone.CS_MODE_64),
    "EM_AARCH64": (capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM),
    "EM_ARM": (capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS),
    "EM_RISCV": (capstone.CS_ARCH_RISCV, capstone.CS_MODE_RISCV32 | capstone.CS_MODE_RISCVC),
}
_LONGEST_INSTRUCTION = 15


def loaded_sections(path: Path) -> list[tuple[str, bytes]]:
    """The name and bytes of each section that a program loads from its file: ELF or Mach-O."""
    data = path.read_bytes()
    if data.startswith(_MACH_O):
        return list(_mach_o_sections(data))
    return [
        (section.name, section.data())
        for section in ELFFile(BytesIO(data)).iter_sections()
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOBITS"
    ]


def _mach_o_sections(data: bytes) -> Iterator[tuple[str, bytes]]:
    position = 32
    for _ in range(struct.unpack_from("<I", data, 16)[0]):
        command, length = struct.unpack_from("<II", data, position)
        count = struct.unpack_from("<I", data, position + 64)[0] * (command == _MACH_O_SEGMENT)
        for header in range(position + 72, position + 72 + 80 * count, 80):
            name, size, offset, flags = struct.unpack_from("<16s24xQI12xI", data, header)
            if flags & 0xFF != _MACH_O_ZERO_FILL:
                yield name.rstrip(b"\0").decode(), data[offset : offset + size]
        position += length


class Binary:
    """An ELF program."""

    def __init__(self, path: Path) -> None:
        self._elf = ELFFile(BytesIO(path.read_bytes()))
        sections = list(self._elf.iter_sections())
        self._code = {
            index: (section["sh_addr"], section.data())
            for index, section in enumerate(sections)
            if section["sh_flags"] & SH_FLAGS.SHF_EXECINSTR
        }
        self.symbols: dict[str, int] = {}
        self.functions: dict[int, str] = {}
        table = next(section for section in sections if section.name == ".symtab")
        self._read_symbols(table.data(), sections[table["sh_link"]].data())
        for section in sections:
            if section.name in (".plt", ".iplt"):  # no symbol covers these stubs
                self.functions.setdefault(section["sh_addr"], "plt")
        self._starts = sorted(self.functions)

    def _read_symbols(self, table: bytes, names: bytes) -> None:
        # pyelftools takes a tenth of a second over a static C library's symbols.
        if self._elf.elfclass == 64:
            rows = ((n, v, i, s) for n, i, s, v in struct.iter_unpack("<IBxHQ8x", table))
        else:
            rows = ((n, v, i, s) for n, v, i, s in struct.iter_unpack("<II4xBxH", table))
        thumb_bit = int(self._elf["e_machine"] == "EM_ARM")
        for start, value, info, section in rows:
            name = names[start : names.index(b"\0", start)].decode(errors="replace")
            kind, binding = info & 15, info >> 4
            # Assembly often gives its functions no type; its local labels are no functions.
            if section in self._code and (
                kind == _FUNCTION or (kind == _UNTYPED and binding != _LOCAL)
            ):
                value &= ~thumb_bit
                known = self.functions.get(value)
                if known is None or len(name) < len(known):
                    self.functions[value] = name
            self.symbols[name] = value

    def function_at(self, address: int) -> str:
        """Without the suffix of a compiler's specialised copy, such as `.constprop.0`."""
        index = bisect_right(self._starts, address) - 1
        return self.functions[self._starts[index]].split(".")[0] if index >= 0 else "?"

    def function_start(self, address: int) -> int:
        index = bisect_right(self._starts, address) - 1
        return self._starts[index] if index >= 0 else 0

    def read(self, address: int, length: int) -> bytes:
        for start, data in self._code.values():
            if start <= address < start + len(data):
                return bytes(data[address - start : address - start + length])
        return b""

    @cached_property
    def _decoder(self) -> capstone.Cs:
        decoder = capstone.Cs(*_DECODERS[self._elf["e_machine"]])
        decoder.skipdata = True
        return decoder

    def instruction_at(self, address: int) -> tuple[str, str]:
        """Its mnemonic and operands."""
        code = self.read(address, _LONGEST_INSTRUCTION)
        for _, _, mnemonic, operands in self._decoder.disasm_lite(code, address, 1):
            return mnemonic, operands
        return "?", ""

    def mnemonics(self) -> Iterator[tuple[int, str]]:
        """Of all code, starting afresh at each function since data may lie between them."""
        for start, end in zip(self._starts, [*self._starts[1:], 1 << 62], strict=True):
            for address, _, mnemonic, _ in self._decoder.disasm_lite(
                self.read(start, end - start), start
            ):
                yield address, mnemonic
