"""An extract's Makefile and CMakeLists.txt."""

import shlex
from pathlib import Path

from ringbench.targets import known_targets
from ringbench.targets.base import Target
from ringbench.targets.qemu import USER_MODE_SCRIPT
from ringbench.tools.extract.library import Library, Unit

# What a compiler's target may start with, and the macro by which CMake tells.
_ARCHITECTURES = {
    "x86-64": ("x86_64% amd64%", "__x86_64__"),
    "aarch64": ("aarch64% arm64%", "__aarch64__"),
}
_EMULATORS = {"m4": "qemu-arm -cpu max", "rv32": "qemu-riscv32"}
# The C library's own script lays a program out for flash, which QEMU's user mode loads wrongly.
_TEST_SCRIPT = Path("self_test.ld")
_WITHOUT_A_SYSTEM = f"-DRB_TEST_UNDER_QEMU -nostartfiles -T {_TEST_SCRIPT}"
_MAKEFILE = """# {label}. `make` builds libkem.a and `make test` checks it; see README.md.
CFLAGS ?=
{microcontroller}{units}
libkem.a: $(OBJECTS)
\trm -f $@
\t$(AR) rcs $@ $(OBJECTS)

self_test: self_test.c libkem.a
\t$(CC) -O2 -DRB_SELF_TEST $(MACHINE_FLAGS) $(TEST_FLAGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

test: self_test
\t$(RUN) ./self_test

$(OBJECTS): {headers}
{rules}
clean:
\trm -f libkem.a self_test $(OBJECTS)

.PHONY: test clean
"""
_CMAKE = """# {label}. Link the target {name}; `ctest` checks it. See README.md.
cmake_minimum_required(VERSION 3.21)
project({name} C ASM)
include(CheckSymbolExists)

add_library({name} STATIC)
target_include_directories({name} INTERFACE ${{CMAKE_CURRENT_SOURCE_DIR}})
{units}
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_SYSTEM_NAME STREQUAL Generic)
  enable_testing()
  add_executable(self_test self_test.c)
  target_compile_options(self_test PRIVATE -O2 -DRB_SELF_TEST)
  target_link_libraries(self_test {name})
  add_test(NAME self_test COMMAND self_test)
endif()
"""


def _microcontroller(library: Library) -> type[Target] | None:
    """Its code needs its processor named, and a cross compiler by default."""
    impl = library.impls[0]
    kinds = (kind for kind in known_targets().values() if kind.isa in impl.architectures)
    return next(kinds) if impl.isa in _EMULATORS else None


def _shared_flags(unit: Unit) -> list[str]:
    first, *rest = unit.sources.values()
    return [flag for flag in first if all(flag in flags for flags in rest)]


def _own_flags(unit: Unit, path: Path) -> list[str]:
    return [flag for flag in unit.sources[path] if flag not in _shared_flags(unit)]


def _makefile(library: Library) -> str:
    units = rules = microcontroller = ""
    if kind := _microcontroller(library):
        microcontroller = (
            f"ifeq ($(origin CC),default)\nCC = {kind.compiler}\nendif\n"
            f"MACHINE_FLAGS = {shlex.join(kind.machine_flags)}\n"
            f"TEST_FLAGS = {_WITHOUT_A_SYSTEM}\nRUN ?= {_EMULATORS[library.impls[0].isa]}\n"
        )
    for number, unit in enumerate(library.units):
        variable = f"KEM_FLAGS_{number}" if number else "KEM_FLAGS"
        flags = shlex.join([*_shared_flags(unit), *(f"-I{folder}" for folder in unit.include)])
        objects = f"OBJECTS += {' '.join(f'{path}.o' for path in unit.sources)}\n"
        if unit.architecture:
            machines = _ARCHITECTURES[unit.architecture][0]
            test = f"$(filter {machines},$(shell $(CC) $(CFLAGS) -dumpmachine))"
            objects = f"ifneq ({test},)\n{objects}endif\n"
        units += f"\n{variable} = {flags}\n{objects}"
        for path in unit.sources:
            own = shlex.join(_own_flags(unit, path))
            words = (f"$(CC) $({variable}) $(MACHINE_FLAGS)", own, "$(CFLAGS) -c -o $@ $<")
            rules += f"\n{path}.o: {path}\n\t{' '.join(filter(None, words))}\n"
    headers = " ".join(sorted(str(path) for path in library.texts if path.suffix == ".h"))
    return _MAKEFILE.format(
        label=library.label,
        microcontroller=microcontroller,
        units=units,
        headers=headers,
        rules=rules,
    )


def _cmake(library: Library) -> str:
    kind, units = _microcontroller(library), ""
    for number, unit in enumerate(library.units):
        part, flags = (
            f"{library.name}_{number}",
            [*_shared_flags(unit), *(kind.machine_flags if kind else ())],
        )
        lines = [
            f"add_library({part} OBJECT {' '.join(map(str, unit.sources))})",
            f"target_compile_options({part} PRIVATE {' '.join(flags)})",
            f"target_include_directories({part} PRIVATE {' '.join(map(str, unit.include or '.'))})",
            *(
                f'set_source_files_properties({path} PROPERTIES COMPILE_OPTIONS "{";".join(own)}")'
                for path in unit.sources
                if (own := _own_flags(unit, path))
            ),
            f"target_sources({library.name} PRIVATE $<TARGET_OBJECTS:{part}>)",
        ]
        if unit.architecture:
            macro = _ARCHITECTURES[unit.architecture][1]
            test = f'check_symbol_exists({macro} "stddef.h" RB_HAS{macro})'
            lines = [test, f"if(RB_HAS{macro})", *(f"  {line}" for line in lines), "endif()"]
        units += "\n" + "".join(f"{line}\n" for line in lines)
    return _CMAKE.format(label=library.label, name=library.name, units=units)


def files(library: Library) -> dict[Path, str]:
    texts = {Path("Makefile"): _makefile(library), Path("CMakeLists.txt"): _cmake(library)}
    if _microcontroller(library):
        texts[_TEST_SCRIPT] = USER_MODE_SCRIPT.read_text(encoding="utf-8")
    return texts
