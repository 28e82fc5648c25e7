"""The AES S-box, less its constant, as a Boolean circuit derived from the field.

With Y outside GF(16), a byte is x = aY + bY^16 and 1/x = (bY + aY^16) / N for the norm N = x^17 in
GF(16). A product in GF(16) is linear in nine ANDs (Karatsuba twice). Wires are known by their truth
tables, so the linear layers between the ANDs are found by solving for them.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import combinations, product
from operator import xor
from typing import NamedTuple

from generator.model import PlanError

AES_POLYNOMIAL = 0x11B
AFFINE_CONSTANT = 0x63
ONES = (1 << 256) - 1
Y_LOGARITHM = 15  # of the 255 choices, one that gives fewest gates
OPERATIONS: dict[str, Callable[..., int]] = {
    "and": lambda a, b: a & b,
    "orr": lambda a, b: a | b,
    "orn": lambda a, b: a | ONES ^ b,
    "eor": xor,
    "not": lambda a: ONES ^ a,
    "select": lambda mask, if_set, if_clear: mask & if_set | ~mask & if_clear,
}


class Gate(NamedTuple):
    operation: str
    inputs: tuple[int, ...]


@cache
def _powers() -> list[int]:
    """Of x + 1, which generates the field."""
    powers = [1]
    for _ in range(254):
        last = powers[-1]
        powers.append(last ^ last << 1 ^ AES_POLYNOMIAL * (last >> 7))
    return powers


@cache
def _logarithms() -> dict[int, int]:
    return {value: exponent for exponent, value in enumerate(_powers())}


def _power(x: int, exponent: int) -> int:
    return x and _powers()[_logarithms()[x] * exponent % 255]


def _times(x: int, y: int) -> int:
    return x and y and _powers()[(_logarithms()[x] + _logarithms()[y]) % 255]


@cache
def _trace(gamma: int, x: int) -> int:
    """A linear form on GF(16)."""
    return reduce(xor, (_power(_times(gamma, x), 1 << k) for k in range(4)))


def _table(bits: Sequence[int]) -> int:
    return sum(bit << x for x, bit in enumerate(bits))


def _bit_tables(values: Sequence[int]) -> list[int]:
    return [_table([value >> bit & 1 for value in values]) for bit in range(8)]


def _solve(wires: Sequence[int], target: int) -> set[int]:
    """The wires whose sum is the target."""
    pivots: list[tuple[int, set[int]]] = []

    def eliminate(rest: int, used: set[int]) -> tuple[int, set[int]]:
        for pivot, members in pivots:
            if rest ^ pivot < rest:
                rest, used = rest ^ pivot, used ^ members
        return rest, used

    for wire in wires:
        pivots.append(eliminate(wire, {wire}))
    rest, used = eliminate(target, set())
    if rest:
        raise PlanError("an S-box signal is not linear in the wires before it")
    return used


class Circuit:
    def __init__(self) -> None:
        self.inputs = _bit_tables(range(256))
        self.outputs: list[int] = []
        self.gates: dict[int, Gate] = {}

    def gate(self, operation: str, *inputs: int) -> int:
        wire = OPERATIONS[operation](*inputs)
        self.gates.setdefault(wire, Gate(operation, inputs))
        return wire

    def sums(self, wires: Sequence[int], targets: Sequence[int]) -> None:
        """Adds XOR gates until the targets exist: a target if one is a gate away, else the sum that
        brings most targets that near, else the pair of terms that most targets share."""
        known = dict.fromkeys(wires)
        missing = {target: _solve(wires, target) for target in targets if target not in known}
        while missing:
            reachable = {a ^ b: (a, b) for a, b in combinations(known, 2)}
            votes = Counter(t ^ k for t in missing for k in known if t ^ k in reachable)
            for terms in missing.values():
                votes.update(a ^ b for a, b in combinations(sorted(terms), 2))
            wire = next((t for t in missing if t in reachable), None)
            wire = wire or max((w for w in votes if w not in known), key=votes.__getitem__)
            known[self.gate("eor", *reachable[wire])] = None
            missing.pop(wire, None)
            for terms in missing.values():
                for pair in [{a, a ^ wire} for a in terms if a ^ wire in terms][:1]:
                    terms ^= pair | {wire}

    def invert_nibble(self, x: Sequence[int]) -> list[int]:
        """Inversion in GF(16), in a normal basis over GF(4)."""
        either = self.gate("eor", self.gate("and", x[0], x[2]), self.gate("orr", x[1], x[3]))
        outputs = []
        for own, other in ((x[:2], x[2:]), (x[2:], x[:2])):
            fallback = self.gate("orn", other[0], own[1])
            outputs.append(self.gate("select", other[0], self.gate("not", either), other[1]))
            outputs.append(self.gate("select", either, fallback, other[1]))
        return outputs


def _forms(gammas: Sequence[int], values: Sequence[int]) -> list[int]:
    return [_table([_trace(gamma, value) for value in values]) for gamma in gammas]


def _normal_basis(norms: Sequence[int]) -> list[int]:
    """The four linear forms in which `invert_nibble` is right."""
    inverses = [_power(norm, -1) for norm in norms]
    for z, third in product(_powers()[::17], _powers()[85::85]):
        gammas = [_times(_power(z, i), _power(third, j)) for i in (1, 4) for j in (1, 2)]
        if Circuit().invert_nibble(_forms(gammas, norms)) == _forms(gammas, inverses):
            return gammas
    raise PlanError("no basis of GF(16) suits the inversion circuit")


def affine_part(x: int) -> int:
    return reduce(xor, ((x << k | x >> 8 - k) & 0xFF for k in range(5)))


def round_table() -> list[int]:
    """What a byte of row 3 adds to its column in a round: the whole S-box, then MixColumns."""
    images = (affine_part(_power(x, -1)) ^ AFFINE_CONSTANT for x in range(256))
    return [int.from_bytes([_times(s, m) for m in (1, 1, 3, 2)], "little") for s in images]


def sbox(y_logarithm: int = Y_LOGARITHM) -> Circuit:
    y, subfield = _powers()[y_logarithm], [0, *_powers()[::17]]
    pairs = {_times(a, y) ^ _times(b, _power(y, 16)): (a, b) for a in subfield for b in subfield}
    if len(pairs) < 256:
        raise PlanError("Y and its conjugate are no basis")
    norms = [_power(x, 17) for x in range(256)]
    basis = _normal_basis(norms)
    halves = [basis[:2], basis[2:], [basis[0] ^ basis[2], basis[1] ^ basis[3]]]
    nine = [gamma for low, high in halves for gamma in (low, high, low ^ high)]
    a, b = (_forms(nine, [pairs[x][side] for x in range(256)]) for side in (0, 1))

    circuit = Circuit()
    circuit.sums(circuit.inputs, a + b)
    products = [circuit.gate("and", *pair) for pair in zip(a, b, strict=True)]
    norm = _forms(basis, norms)
    circuit.sums([*products, *a, *b], norm)
    scale = _forms(nine, [_power(value, -1) for value in norms])
    circuit.sums(circuit.invert_nibble(norm), scale)
    products = [circuit.gate("and", *pair) for pair in zip(a + b, scale * 2, strict=True)]
    circuit.outputs = _bit_tables([affine_part(_power(x, -1)) for x in range(256)])
    circuit.sums(products, circuit.outputs)
    return circuit
