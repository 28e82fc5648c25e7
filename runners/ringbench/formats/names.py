"""Other tools' free-form benchmark names as scheme, impl and operation."""

import re

from ringbench.formats.table import column_key

WHOLE_PROGRAM = "all"

_SPELLINGS = {
    "keypair": ("keygen", "key-generation", "key-gen", "key-pair"),
    "encaps": ("enc", "encap", "encapsulate", "encapsulation"),
    "decaps": ("dec", "decap", "decapsulate", "decapsulation"),
    "sign": ("signing",),
    "verify": ("verification",),
}
_RING_OPERATIONS = ("mul", "mul-small", "matvec", "innerprod", "invert-q", "invert-3", "sort")
_OPERATIONS = {
    **{name: name for name in (*_SPELLINGS, *_RING_OPERATIONS, "keypair-batch")},
    **{other: name for name, others in _SPELLINGS.items() for other in others},
}


def known_operation(text: str) -> str | None:
    return _OPERATIONS.get(column_key(text))


def split_name(name: str) -> tuple[str, str, str]:
    """`scheme operation`, `scheme/operation` or `scheme/impl/operation`; the impl may be empty.

    A name that ends in no known operation stays whole, as the scheme.
    """
    last_word = re.split(r"[/\s]", name)[-1]
    operation = known_operation(last_word)
    rest = name.removesuffix(last_word).rstrip("/ \t")
    if operation is None or not rest:
        return name, "", WHOLE_PROGRAM
    if rest.count("/") == 1:
        scheme, impl = rest.split("/")
        return scheme, impl, operation
    return rest, "", operation
