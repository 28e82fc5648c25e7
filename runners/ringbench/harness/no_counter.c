/* Time under an emulator is not a metric. */
#include "harness.h"

const char *ringbench_counter_open(void) {
    return "none";
}

void ringbench_time_and_reply(const struct call *calls, uint32_t count, uint32_t least_rounds,
                              uint32_t most_rounds) {
    (void)calls, (void)count, (void)least_rounds, (void)most_rounds;
    ringbench_fail("this target has no clock");
}
