"""transform.h for a mixed-radix NTT modulo x^size - 1 that stops at short blocks."""

from math import prod

from generator.backends.c_text import initialiser
from generator.backends.lanes.program import ZERO
from generator.backends.lanes.rows import Rows
from generator.backends.lanes.transform import IN_PLACE, Transform, require_room
from generator.math.bounds import montgomery_bound
from generator.math.centring import fold_limit
from generator.math.modular import Field
from generator.methods.splitting import Split
from generator.model import Impl, PlanError


def generate(impl: Impl, radices: list[int], block: int) -> dict[str, str]:
    field, size = Field(impl.scheme.q), prod(radices) * block
    require_room(impl, size)
    if (field.q - 1) % prod(radices):
        raise PlanError(f"there is no root of unity of order {prod(radices)} modulo {field.q}")
    splits: list[Split] = []
    for level, radix in enumerate(radices):
        constants = splits[-1].children if splits else [1]
        splits.append(Split(field, constants, radix, size // prod(radices[: level + 1])))

    transform = Transform("c", size)
    bound = field.q // 2
    for level, split in enumerate(splits):
        program = Rows(split, f"split_{level}")
        addresses = program.addresses("a")
        used = len(addresses) if level else -(-impl.scheme.n // split.width)
        blocks = [program.load(at, bound) if k < used else ZERO for k, at in enumerate(addresses)]
        for at, value in zip(addresses, split.forward(program, blocks), strict=True):
            program.store(at, value, field.q if split is splits[-1] else None)
        about = f"Splits each row into {split.radix} factors x^{split.width} - root, in place."
        transform.forward.append(transform.stage(program, about, IN_PLACE, "a"))
        bound = program.stored_bound

    roots = [field.montgomery(c) for c in splits[-1].children]
    transform.declarations += [
        f"#define BLOCK {block}",
        f"static const int16_t block_roots[] = {initialiser(roots)};",
        '#include "ntruprime/c/block_products.h"',
    ]
    transform.product.append("multiply_blocks(a, b);")
    wrapped = montgomery_bound(field, bound * (field.q // 2))
    bound = montgomery_bound(field, block * bound * max(bound, wrapped))

    for level, split in reversed(list(enumerate(splits))):
        program = Rows(split, f"join_{level}")
        addresses = program.addresses("a")
        scale = field.radix * field.inverse(prod(radices)) if split is splits[-1] else 1
        residues = [program.load(at, bound) for at in addresses]
        blocks = split.inverse(program, residues, [scale] * len(split.constants))
        for at, value in zip(addresses, blocks, strict=True):
            program.store(at, value, None if level else fold_limit(field.q))
        about = f"Joins the {split.radix} factors of each row again, in place."
        transform.product.append(transform.stage(program, about, IN_PLACE, "a"))
        bound = program.stored_bound
    return transform.files()
