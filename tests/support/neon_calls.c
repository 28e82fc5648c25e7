/* Calls a function of this program by its address. Each buffer ends where a page that cannot be
 * touched begins, so reading or writing past it is a crash.
 *
 * In: the address, then four arguments, each a length and its bytes, or -1 and an integer.
 * Out: the result, then every buffer. Numbers are 64 bits wide. */
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

enum { ARGUMENTS = 4, ROOM = 1 << 16 };

typedef int64_t function(int64_t, int64_t, int64_t, int64_t);

int randombytes(uint8_t *out, size_t length) {
    (void)out;
    (void)length;
    return -1;
}

static int64_t read_number(void) {
    int64_t number;
    return fread(&number, sizeof number, 1, stdin) == 1 ? number : 0;
}

int main(void) {
    char *ends[ARGUMENTS];
    for (int i = 0; i < ARGUMENTS; i++) {
        char *start = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED || mprotect(start, ROOM, PROT_READ | PROT_WRITE))
            return 1;
        ends[i] = start + ROOM;
    }
    for (int64_t address; (address = read_number());) {
        int64_t lengths[ARGUMENTS], values[ARGUMENTS];
        for (int i = 0; i < ARGUMENTS; i++) {
            lengths[i] = read_number();
            values[i] = lengths[i] < 0 ? read_number() : (int64_t)(ends[i] - lengths[i]);
            if (lengths[i] > 0 && !fread((char *)values[i], (size_t)lengths[i], 1, stdin))
                return 1;
        }
        const int64_t result = ((function *)address)(values[0], values[1], values[2], values[3]);
        fwrite(&result, sizeof result, 1, stdout);
        for (int i = 0; i < ARGUMENTS; i++)
            if (lengths[i] > 0)
                fwrite((char *)values[i], (size_t)lengths[i], 1, stdout);
        fflush(stdout);
    }
    return 0;
}
