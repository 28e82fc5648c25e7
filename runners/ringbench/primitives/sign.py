"""Signatures, attached to their message as in NIST's interface or detached from it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from ringbench.model.shapes import ByteCount, Strict, Symbol
from ringbench.primitives import base
from ringbench.primitives.base import SEED_BYTES, Coins, Interface, Length, Primitive
from ringbench.primitives.operation import (
    Buffer,
    Integer,
    Operation,
    Parameter,
    reads,
    updates,
    writes,
)
from ringbench.primitives.script import Reply, Span
from ringbench.primitives.workload import Workload

MESSAGE_BYTES = 59  # as pqm4 and SUPERCOP report
_RECORD_MESSAGE_STEP = 33  # NIST's record n signs 33 (n + 1) bytes
_KEYPAIR_SEEDS = 4
_TAPE_BYTES = 2 << 10  # leaves a board room for ML-DSA-87's buffers

Messages = Annotated[int, Field(ge=1, le=4000)]  # the harness holds 4,096 calls


class SignSizes(Strict):
    pk: ByteCount
    sk: ByteCount
    sig: ByteCount


class SignInterface(Interface):
    keypair: Symbol = "crypto_sign_keypair"
    sign: Symbol = "crypto_sign"
    verify: Symbol = "crypto_sign_open"
    keypair_coins: Coins = ()
    detached: bool = False
    message_first: bool = False  # a detached verify takes the message before the signature
    context: bool = False  # an empty context and its length come before the key
    lengths: Length = "size_t"


@dataclass(frozen=True)
class SignRecord:
    number: int
    is_detached: bool
    read: dict[str, Reply]
    calls: dict[str, Reply]

    def text(self) -> str:
        seed, message, pk, sk = (self.read[name].data for name in ("seed", "m", "pk", "sk"))
        signed = self.read["sig"].data[: self.read["siglen"].word] + message * self.is_detached
        fields: dict[str, bytes | int] = {"seed": seed, "mlen": len(message), "msg": message}
        fields |= {"pk": pk, "sk": sk, "smlen": len(signed), "sm": signed}
        return base.record_text(self.number, fields)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from base.refusals(self.calls)
        if self.read["siglen"].word > len(self.read["sig"].data):
            yield "sign", "the signature is longer than its size allows"
        if not self.is_detached:
            opened = self.read["opened"].data[: self.read["openedlen"].word]
            if opened != self.read["m"].data:
                yield "verify", "verify gave another message than was signed"


class Sign(Primitive):
    name = "sign"
    rejects = (("verify", "sig"),)
    records_fit_a_board = False
    sizes: SignSizes
    interface: SignInterface = SignInterface()
    messages: Messages = 64

    def _buffers(self, message_bytes: int) -> dict[str, Buffer]:
        signed = self.sizes.sig + message_bytes * (not self.interface.detached)
        buffers = [
            Buffer("pk", self.sizes.pk),
            Buffer("sk", self.sizes.sk, secret=True),
            Buffer("m", message_bytes),
            Buffer("sig", signed, length="siglen"),
            Buffer("siglen", 8, alignment=8),
        ]
        if not self.interface.detached:  # opening may use as much room as it is given
            buffers += [
                Buffer("opened", signed, length="openedlen"),
                Buffer("openedlen", 8, alignment=8),
            ]
        return {buffer.name: buffer for buffer in buffers}

    def _operations(self, message_bytes: int) -> tuple[Operation, ...]:
        names, at = self.interface, self._buffers(message_bytes)
        wide = names.lengths != "size_t"
        context = (Integer(0), Integer(0)) * names.context
        message = (reads(at["m"]), Integer(message_bytes, wide))
        signed = (reads(at["sig"]), Integer(at["siglen"], wide))
        signing: tuple[Parameter, ...]
        verifying: tuple[Parameter, ...]
        signing = (updates(at["sig"]), updates(at["siglen"]), *message, *context, reads(at["sk"]))
        if names.detached:
            verifying = (*message, *signed) if names.message_first else (*signed, *message)
        else:
            verifying = (updates(at["opened"]), updates(at["openedlen"]), *signed)
        made = partial(Operation, tape_bytes=_TAPE_BYTES)
        keys = (writes(at["pk"]), writes(at["sk"]))
        return (
            made("keypair", names.keypair, keys, seeds=_KEYPAIR_SEEDS, coins=names.keypair_coins),
            made("sign", names.sign, signing, ("keypair",), self.messages, varied=at["m"]),
            made(
                "verify", names.verify, (*verifying, *context, reads(at["pk"])), ("keypair", "sign")
            ),
        )

    @property
    def buffers(self) -> tuple[Buffer, ...]:
        return tuple(self._buffers(MESSAGE_BYTES).values())

    @property
    def operations(self) -> tuple[Operation, ...]:
        return self._operations(MESSAGE_BYTES)

    @property
    def hostile_inputs(self) -> tuple[tuple[str, Buffer], ...]:
        # With a malformed secret key, signing by rejection may never end.
        buffers = self._buffers(MESSAGE_BYTES)
        return ("verify", buffers["pk"]), ("verify", buffers["sig"])

    def use_messages_of(self, work: Workload, length: int) -> None:
        work.calls = {**work.calls, **{each.name: each for each in self._operations(length)}}
        for buffer in self._buffers(length).values():
            work.resize(buffer)

    def records(
        self, work: Workload, numbers: Sequence[int], split_request: int
    ) -> list[SignRecord]:
        script = work.script
        base.start_generator(script)
        drawn: list[tuple[Span, Span]] = []
        for number in range(max(numbers) + 1):
            both = script.allocate(SEED_BYTES + _RECORD_MESSAGE_STEP * (number + 1))
            drawn.append(
                (both.part(0, SEED_BYTES), both.part(SEED_BYTES, both.length - SEED_BYTES))
            )
            for span in drawn[-1]:
                script.draw(span)
        self.use_messages_of(work, drawn[-1][1].length)
        return [self._record(work, number, *drawn[number], split_request) for number in numbers]

    def _record(
        self, work: Workload, number: int, seed: Span, message: Span, split_request: int
    ) -> SignRecord:
        script, buffers = work.script, self._buffers(message.length)
        self.use_messages_of(work, message.length)
        script.copy(work.span(buffers["m"]), message)
        script.seed(seed, split_request)
        calls = {name: work.run(name) for name in ("keypair", "sign", "verify")}
        read = {name: script.read(work.span(buffer)) for name, buffer in buffers.items()}
        return SignRecord(
            number, self.interface.detached, read | {"seed": script.read(seed)}, calls
        )
