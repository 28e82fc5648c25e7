#include "hooks.h"

__attribute__((weak)) void declassify(void *data, size_t length) {
    (void)data;
    (void)length;
}

__attribute__((weak)) void coprocessor_begin(enum coprocessor_work work, unsigned bits) {
    (void)work;
    (void)bits;
}

__attribute__((weak)) void coprocessor_end(void) {}
