/* How the firmware's files meet. */
#ifndef RINGBENCH_BOARD_H
#define RINGBENCH_BOARD_H

#include "harness.h"

#define CORE_HZ 24000000u
#define INTERNAL_OSCILLATOR_HZ 16000000u

/* clock.c: starts the PLL and a counter, and returns the frequency that the core really runs at. */
uint32_t ringbench_start_clock(void);
void ringbench_on_systick(void);

/* serial.c */
_Noreturn void ringbench_serve_serial(uint32_t core_hz);

#endif
