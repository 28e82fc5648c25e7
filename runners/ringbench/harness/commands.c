/* Decodes requests: little-endian words, the first of which is the command. */
#include "harness.h"
#include <string.h>

#ifdef RINGBENCH_BOARD
#define MAX_BUFFERS 32
#define MAX_CALLS 8
#else
#define MAX_BUFFERS 4096
#define MAX_CALLS 4096
#endif
#define NO_BUFFER 0xffffffffu
#define LARGEST_PAGE 0x10000

enum command {
    ALLOCATE,
    WRITE,
    READ,
    COPY,
    FILL,
    FLIP,
    SEED,
    DRAW,
    TAINT,
    DEFINE,
    CALL,
    STACK,
    TIME,
    COUNTER,
    SET,
    INSPECT,
    RESIDUE,
    FAIL_RANDOM
};

enum fence { NO_FENCE, FENCE_BEFORE, FENCE_AFTER, TAPE };
enum passing { ADDRESS, VALUE, CONTENT, WIDE = 4 };

ASIDE static struct {
    uint8_t *data;
    uint32_t length;
} buffers[MAX_BUFFERS];

ASIDE static struct call calls[MAX_CALLS];

static uint8_t *ringbench_span(uint32_t buffer, uint32_t offset, uint32_t length) {
    if (buffer >= MAX_BUFFERS || (uint64_t)offset + length > buffers[buffer].length)
        ringbench_fail("a request reaches past its buffer");
    return buffers[buffer].data + offset;
}

static struct call *ringbench_calls(uint32_t first, uint32_t count) {
    if ((uint64_t)first + count > MAX_CALLS)
        ringbench_fail("too many calls");
    return &calls[first];
}

static uint8_t *ringbench_place(uint32_t length, uint32_t offset, enum fence fence) {
#ifdef RINGBENCH_BOARD
    if (fence == TAPE && length <= (uint32_t)(ringbench_tape_end - ringbench_tape_start))
        return ringbench_tape_start;
#endif
    if (fence == NO_FENCE || fence == TAPE)
        return ringbench_allocate(length, offset);
#ifdef RINGBENCH_BOARD
    ringbench_fail("a board cannot fence a buffer");
#else
    uint8_t *block = ringbench_allocate(length + 4 * LARGEST_PAGE, 0);
    uint8_t *start = block + -(uintptr_t)block % LARGEST_PAGE + LARGEST_PAGE;
    uint8_t *end = start + length + -length % LARGEST_PAGE;
    ringbench_forbid(start - LARGEST_PAGE, LARGEST_PAGE);
    ringbench_forbid(end, LARGEST_PAGE);
    return fence == FENCE_BEFORE ? start : end - length;
#endif
}

static uintptr_t ringbench_argument(uint32_t passing, uint32_t buffer, uint32_t value) {
    if (passing == VALUE)
        return (uintptr_t)(intptr_t)(int32_t)value;
    if (passing == ADDRESS)
        return (uintptr_t)ringbench_span(buffer, value, 0);
    memcpy(&value, ringbench_span(buffer, value, sizeof value), sizeof value);
    return value;
}

/* Words: call, program, entry, tape buffer, seeds, the varied span, and then (passing, buffer,
 * offset or value) for each argument. */
static void ringbench_define(const uint32_t *word, size_t count) {
    struct call *call = ringbench_calls(word[0], 1);
    *call = (struct call){.entry = ringbench_find_entry(word[1], word[2]), .seeds = word[4]};
    if (word[3] != NO_BUFFER) {
        call->tapes = ringbench_span(word[3], 0, 0);
        call->tape_bytes = buffers[word[3]].length / call->seeds;
        call->varied = ringbench_span(word[5], word[6], word[7]);
        call->varied_bytes = word[7];
    }
    size_t slot = 0;
    for (const uint32_t *next = word + 8; next < word + count; next += 3) {
        size_t slots = next[0] & WIDE ? sizeof(uint64_t) / sizeof(uintptr_t) : 1;
#ifdef __arm__
        slot += slot % slots; /* a pair starts at an even register or stack slot */
#endif
        if (slot + slots > MAX_ARGUMENTS)
            ringbench_fail("the arguments take more than eight words");
        call->arguments[slot] = ringbench_argument(next[0] & ~WIDE, next[1], next[2]);
        slot += slots;
    }
    call->argument_words = (uint32_t)slot;
}

static void ringbench_reply_word(uint32_t word) {
    ringbench_reply(&word, sizeof word);
}

void ringbench_serve(const uint32_t *request, size_t bytes) {
    const uint32_t *word = request + 1;
    switch (request[0]) {
    case ALLOCATE:
        if (word[0] >= MAX_BUFFERS)
            ringbench_fail("too many buffers");
        buffers[word[0]].data = memset(ringbench_place(word[1], word[2], word[3]), 0, word[1]);
        buffers[word[0]].length = word[1];
        break;
    case WRITE:
        memcpy(ringbench_span(word[0], word[1], word[2]), word + 3, word[2]);
        break;
    case READ:
        ringbench_reply(ringbench_span(word[0], word[1], word[2]), word[2]);
        return;
    case COPY:
        memcpy(ringbench_span(word[0], word[1], word[2]), ringbench_span(word[3], word[4], word[2]),
               word[2]);
        break;
    case FILL:
        ringbench_fill(ringbench_span(word[0], word[1], word[2]), word[2], word[3]);
        break;
    case SET:
        memset(ringbench_span(word[0], word[1], word[2]), (int)word[3], word[2]);
        break;
    case FAIL_RANDOM:
        ringbench_failing_request = word[0];
        break;
    case FLIP:
        *ringbench_span(word[0], word[1], 1) ^= (uint8_t)word[2];
        break;
    case SEED:
        ringbench_seed(ringbench_span(word[0], word[1], SEED_BYTES), word[2]);
        break;
    case DRAW:
        ringbench_use_tape(NULL, 0);
        ringbench_random(ringbench_span(word[0], word[1], word[2]), word[2]);
        break;
    case TAINT:
        ringbench_reply_word((uint32_t)ringbench_taint(ringbench_span(word[0], word[1], word[2]),
                                                       word[2], (int)word[3]));
        return;
    case DEFINE:
        ringbench_define(word, bytes / sizeof *word - 1);
        break;
    case CALL:
        ringbench_call_and_reply(ringbench_calls(word[0], 1), word[1], (enum tracing)word[2]);
        return;
#ifndef RINGBENCH_BOARD
    case RESIDUE:
        ringbench_residue_and_reply(ringbench_calls(word[0], 1), word[1]);
        return;
    case INSPECT:
        ringbench_inspect_and_reply(ringbench_calls(word[0], 1), word[1], (uint8_t)word[2]);
        return;
#endif
    case STACK:
        ringbench_reply_word(ringbench_stack_used(ringbench_calls(word[0], 1), word[1]));
        return;
    case TIME:
        ringbench_time_and_reply(ringbench_calls(word[0], word[1]), word[1], word[2], word[3]);
        return;
    case COUNTER: {
        const char *name = ringbench_counter_open();
        ringbench_reply(name, strlen(name));
        return;
    }
    default:
        ringbench_fail("unknown command");
    }
    ringbench_reply("", 0);
}
