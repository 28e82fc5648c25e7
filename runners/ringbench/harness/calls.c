/* Calls into the impl: plainly, between trace markers, on a painted stack or with marked registers.
 */
#include "harness.h"

#define MAX_COPROCESSOR_WIDTHS 32
#define STACK_PAINT 0xc5a3d29bu

/* Every ABI here passes integers and pointers alike and lets a callee ignore extra ones. Four fit
 * in registers everywhere, so most calls put nothing on the stack. */
typedef uint64_t (*short_entry)(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
typedef uint64_t (*long_entry)(uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t, uintptr_t,
                               uintptr_t, uintptr_t);

static struct {
    uint64_t result;
    uint32_t bytes_drawn, requests;
    uint32_t clobbered;
    uint32_t widths;
    struct {
        uint32_t work, bits, count;
    } coprocessor[MAX_COPROCESSOR_WIDTHS];
} outcome;

/* The tracer watches for these addresses. Distinct bodies keep the linker from merging them. */
static volatile int marker;
#define MARKER(name, value)                                                                        \
    __attribute__((noinline)) void ringbench_trace_##name(void) {                                  \
        marker = value;                                                                            \
    }
MARKER(begin, 1)
MARKER(end, 2)
MARKER(pause, 3)
MARKER(resume, 4)

static inline __attribute__((always_inline)) uint64_t ringbench_enter(const struct call *call) {
    const uintptr_t *a = call->arguments;
    if (call->argument_words > 4)
        return ((long_entry)call->entry)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7]);
    return ((short_entry)call->entry)(a[0], a[1], a[2], a[3]);
}

static void ringbench_rewind(const struct call *call, uint32_t seed) {
    ringbench_use_tape(call->tapes ? call->tapes + seed * call->tape_bytes : NULL,
                       call->tape_bytes);
    for (uint32_t i = 0; i < call->varied_bytes; i++)
        call->varied[i] = call->tapes[(seed + 1) * call->tape_bytes - 1 - i];
}

__attribute__((noinline)) uint64_t ringbench_invoke(const struct call *call, uint32_t seed) {
    ringbench_rewind(call, seed);
    /* No tail call: checkers look for this frame. */
    volatile uint64_t result = ringbench_enter(call);
    return result;
}

static void ringbench_start_outcome(void) {
    outcome.clobbered = outcome.widths = 0;
    ringbench_bytes_drawn = ringbench_requests = 0;
}

static void ringbench_reply_outcome(void) {
    outcome.bytes_drawn = ringbench_bytes_drawn;
    outcome.requests = ringbench_requests;
    ringbench_failing_request = 0;
    ringbench_taint(&outcome, sizeof outcome, 0);
    ringbench_reply(&outcome,
                    (size_t)((char *)&outcome.coprocessor[outcome.widths] - (char *)&outcome));
}

void ringbench_call_and_reply(const struct call *call, uint32_t seed, enum tracing tracing) {
    ringbench_start_outcome();
    if (tracing != UNTRACED)
        ringbench_trace_begin();
    outcome.result = ringbench_invoke(call, seed);
    if (tracing != UNTRACED)
        ringbench_trace_end();
    ringbench_reply_outcome();
}

void ringbench_declassify(void *data, size_t length) {
    ringbench_taint(data, length, 0);
}

void ringbench_coprocessor_begin(unsigned work, unsigned bits) {
    uint32_t i = 0;
    ringbench_trace_pause();
    while (i < outcome.widths &&
           (outcome.coprocessor[i].work != work || outcome.coprocessor[i].bits != bits))
        i++;
    if (i == MAX_COPROCESSOR_WIDTHS)
        ringbench_fail("more than 32 kinds of co-processor operation");
    if (i == outcome.widths) {
        outcome.widths++;
        outcome.coprocessor[i].work = work;
        outcome.coprocessor[i].bits = bits;
        outcome.coprocessor[i].count = 0;
    }
    outcome.coprocessor[i].count++;
}

static inline __attribute__((always_inline)) uintptr_t ringbench_stack_pointer(void) {
    uintptr_t pointer;
#if defined(__x86_64__)
    __asm__ volatile("mov %%rsp, %0" : "=r"(pointer));
#elif defined(__riscv)
    __asm__ volatile("mv %0, sp" : "=r"(pointer));
#else
    __asm__ volatile("mov %0, sp" : "=r"(pointer));
#endif
    return pointer;
}

/* Paints the stack below `top`, makes the call, and returns the deepest word that it changed. */
static inline __attribute__((always_inline)) volatile uint32_t *
deepest_touched(const struct call *call, volatile uint32_t *top, uint32_t paint_bytes) {
    volatile uint32_t *deepest = top - paint_bytes / sizeof *top;
    for (volatile uint32_t *word = top; word > deepest;)
        *--word = STACK_PAINT;
    ringbench_enter(call);
    while (deepest < top && *deepest == STACK_PAINT)
        deepest++;
    return deepest;
}

__attribute__((noinline)) uint32_t ringbench_stack_used(const struct call *call,
                                                        uint32_t paint_bytes) {
    ringbench_rewind(call, 0);
    volatile uint32_t *top = (volatile uint32_t *)ringbench_stack_pointer();
    volatile uint32_t *deepest = deepest_touched(call, top, paint_bytes);
    return (uint32_t)(top - deepest) * sizeof *top;
}

#ifndef RINGBENCH_BOARD
/* Replies with what the call has left on the stack, the deepest word first. */
__attribute__((noinline)) void ringbench_residue_and_reply(const struct call *call,
                                                           uint32_t paint_bytes) {
    static uint32_t *copy;
    static uint32_t copy_bytes;
    if (copy_bytes < paint_bytes)
        copy = (uint32_t *)ringbench_allocate(copy_bytes = paint_bytes, 0);
    ringbench_rewind(call, 0);
    volatile uint32_t *top = (volatile uint32_t *)ringbench_stack_pointer();
    volatile uint32_t *deepest = deepest_touched(call, top, paint_bytes);
    for (volatile uint32_t *word = deepest; word < top; word++)
        copy[word - deepest] = *word;
    ringbench_reply(copy, (size_t)(top - deepest) * sizeof *top);
}

#define WATCHED_REGISTERS 32

/* The rows that watched_call.S reads and writes. */
enum { CALLERS, MARKS, BEFORE, AFTER };
__attribute__((visibility("hidden"))) uint64_t ringbench_registers[4][WATCHED_REGISTERS];
uint64_t ringbench_call_watched(const uintptr_t *arguments, ringbench_entry entry);

__attribute__((noinline)) void ringbench_inspect_and_reply(const struct call *call,
                                                           uint32_t paint_bytes, uint8_t paint) {
    ringbench_start_outcome();
    ringbench_rewind(call, 0);
    ringbench_fill((uint8_t *)ringbench_registers[MARKS], sizeof *ringbench_registers, paint);
    volatile uintptr_t *top = (volatile uintptr_t *)ringbench_stack_pointer();
    for (volatile uintptr_t *word = top; word > top - paint_bytes / sizeof *top;)
        *--word = UINTPTR_MAX / 0xff * paint;
    outcome.result = ringbench_call_watched(call->arguments, call->entry);
    for (int i = 0; i < WATCHED_REGISTERS; i++)
        if (ringbench_registers[BEFORE][i] != ringbench_registers[AFTER][i])
            outcome.clobbered |= 1u << i;
    ringbench_reply_outcome();
}
#endif
