"""The outer levels of a plan, on one column of coefficients of every block."""

from collections.abc import Iterator, Sequence

from generator.backends.x86.graph import Graph, Value, Vectors
from generator.backends.x86.split_blocks import Values, loads, operands, parts, place, stage
from generator.backends.x86.split_division import Division
from generator.methods.split import Level


def diagonals(division: Division, copied: int) -> Values:
    """The matrix's blocks. Those below the main diagonal are the polynomial at `in`, and those
    above it are the same again, but for the outermost `copied` ones at `wrapped`."""
    lower = loads("in", division.ways, division.size)
    if division.plan.negacyclic:
        return lower
    starts = range(-division.ways * division.size, 0, division.size)[copied:]
    upper = (Value(place=place("in", division.coefficients + start)) for start in starts)
    return [*loads("wrapped", copied, division.size), *upper, *lower]


def evaluation(division: Division, vectors: Vectors, blocks: Values, matrix: bool) -> Graph:
    """From the blocks to the products' blocks, `pitch` apart at `out`."""
    graph = Graph(vectors)

    def evaluated(levels: Sequence[Level], values: Values) -> Iterator[Value]:
        if not levels:
            yield from values
        for operand in operands(graph, levels[0], values, matrix) if levels else []:
            yield from evaluated(levels[1:], operand)

    for number, value in enumerate(evaluated(division.outer, blocks)):
        graph.store(value, place("out", number * division.pitch))
    return graph


def recombination(division: Division, vectors: Vectors, bits: int) -> Graph:
    """From products `pitch` apart at `in`, to blocks modulo 2^bits `size` apart at `out`."""
    graph = Graph(vectors)

    def recombined(levels: Sequence[Level], products: Values) -> Values:
        if not levels:
            return products
        children = parts(products, levels[0].formula.products)
        values = [graph.require(v) for child in children for v in recombined(levels[1:], child)]
        return stage(graph, levels[0].result, values)

    blocks = recombined(division.outer, loads("in", division.products, division.pitch))
    stride = division.ways // division.outer[0].formula.rows
    for number in sorted(range(len(blocks)), key=lambda number: number % stride):
        value = blocks[number]
        if lost := division.plan.lost_bits:
            value = Value("vpsrlw", (value,), lost)
        if lost + bits < division.plan.lane_bits:
            value = graph.masked(value, bits)
        graph.store(value, place("out", number * division.size))
    return graph
