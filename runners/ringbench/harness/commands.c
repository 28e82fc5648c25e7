/* Decodes requests: little-endian words, the first of which is the command. */
#include "harness.h"
#include <string.h>

#ifdef RINGBENCH_BOARD
#define MAX_BUFFERS 32
#define MAX_CALLS 8
#else
#define MAX_BUFFERS 4096
#define MAX_CALLS 1024
#endif
#define NO_BUFFER 0xffffffffu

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
    COUNTER
};

static struct {
    uint8_t *data;
    uint32_t length;
} buffers[MAX_BUFFERS];

static struct call calls[MAX_CALLS];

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

/* Words: call, program, entry, tape buffer, seeds, then (buffer, offset or value) per argument. */
static void ringbench_define(const uint32_t *word, size_t count) {
    struct call *call = ringbench_calls(word[0], 1);
    *call = (struct call){.entry = ringbench_find_entry(word[1], word[2]), .seeds = word[4]};
    if (word[3] != NO_BUFFER) {
        call->tapes = ringbench_span(word[3], 0, 0);
        call->tape_bytes = buffers[word[3]].length / call->seeds;
    }
    for (size_t i = 0; i < MAX_ARGUMENTS && 6 + 2 * i < count; i++) {
        uint32_t buffer = word[5 + 2 * i], value = word[6 + 2 * i];
        call->arguments[i] = buffer == NO_BUFFER ? (uintptr_t)(intptr_t)(int32_t)value
                                                 : (uintptr_t)ringbench_span(buffer, value, 0);
    }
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
        buffers[word[0]].data = memset(ringbench_allocate(word[1], word[2]), 0, word[1]);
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
