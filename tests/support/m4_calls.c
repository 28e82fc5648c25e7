/* Calls one function of this program, under QEMU's user mode.
 *
 * Standard input is an image of `memory`: the function's address, its arguments, then the buffers
 * that those point to. Afterwards the image goes to standard output, the result in its first word.
 */
#include <stddef.h>
#include <stdint.h>

enum { EXIT = 1, READ = 3, WRITE = 4 };

_Alignas(32) uint32_t memory[1 << 14];

static int system_call(int number, int file, void *data, size_t length) {
    register int r0 __asm__("r0") = file, r7 __asm__("r7") = number;
    register void *r1 __asm__("r1") = data;
    register size_t r2 __asm__("r2") = length;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(r1), "r"(r2), "r"(r7) : "memory");
    return r0;
}

int randombytes(uint8_t *out, size_t length) {
    (void)out;
    (void)length;
    return -1;
}

void _start(void) {
    typedef uint32_t function(uint32_t, uint32_t, uint32_t, uint32_t, uint32_t);
    size_t length = 0;
    for (int got;
         (got = system_call(READ, 0, (char *)memory + length, sizeof memory - length)) > 0;)
        length += (size_t)got;
    memory[0] = ((function *)memory[0])(memory[1], memory[2], memory[3], memory[4], memory[5]);
    system_call(WRITE, 1, memory, length);
    system_call(EXIT, 0, NULL, 0);
}
