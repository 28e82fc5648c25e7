/* Under QEMU the linker sends malloc here. While traces are compared, each call gets the same
 * addresses, whatever earlier calls freed or leaked; at other times the C library serves. */
#include "harness.h"
#include <string.h>

#define ARENA_BYTES (64 << 20)
#define HEADER 16

void *__real_malloc(size_t length);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *data, size_t length);
void __real_free(void *data);

static _Alignas(HEADER) uint8_t arena[ARENA_BYTES];
static size_t used;
static int active;

void ringbench_call_heap(int on) {
    active = on;
    used = 0;
}

static inline int ringbench_in_arena(const void *data) {
    return (uintptr_t)data - (uintptr_t)arena < ARENA_BYTES;
}

void *__wrap_malloc(size_t length) {
    if (!active || length > ARENA_BYTES || used + 2 * HEADER + length > ARENA_BYTES)
        return __real_malloc(length);
    uint8_t *data = arena + used + HEADER;
    memcpy(data - HEADER, &length, sizeof length);
    used += (length + 2 * HEADER - 1) & ~(size_t)(HEADER - 1);
    return data;
}

void *__wrap_calloc(size_t count, size_t size) {
    size_t length;
    if (!active || __builtin_mul_overflow(count, size, &length))
        return __real_calloc(count, size);
    void *data = __wrap_malloc(length);
    return data ? memset(data, 0, length) : NULL;
}

void *__wrap_realloc(void *data, size_t length) {
    size_t before;
    if (!ringbench_in_arena(data))
        return __real_realloc(data, length);
    memcpy(&before, (uint8_t *)data - HEADER, sizeof before);
    void *moved = __wrap_malloc(length);
    return moved ? memcpy(moved, data, before < length ? before : length) : NULL;
}

void __wrap_free(void *data) {
    if (!ringbench_in_arena(data))
        __real_free(data);
}
