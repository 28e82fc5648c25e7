/* Two sponges over keccak_permute_pair. */
#include "hash/sha3_jobs.h"
#include "hash/sponge.h"
#include "x86/vector.h"
#include <string.h>

static const uint8_t RATE[] = {
    [SHA3_256] = SHA3_256_RATE, [SHA3_512] = SHA3_512_RATE, [SHAKE128] = SHAKE128_RATE};

static inline int can_step(const sha3_job *job) {
    return job && job->out_length &&
           (!job->unwritten || job->length - job->unwritten >= RATE[job->function]);
}

/* Sixteen bytes at a time, as the permutation stores them: a wider load would wait for those. */
INLINE void move_block(uint8_t *to, const uint8_t *from, int length, int add) {
    foreach (i, length / 16) {
        __m128i x = _mm_loadu_si128((const __m128i_u *)from + i);
        if (add)
            x ^= _mm_loadu_si128((const __m128i_u *)to + i);
        __asm__("" : "+x"(x));
        _mm_storeu_si128((__m128i_u *)to + i, x);
    }
    store_le64(to + length - 8,
               load_le64(from + length - 8) ^ (add ? load_le64(to + length - 8) : 0));
}

static inline void before_permuting(sha3_job *job) {
    const size_t rate = RATE[job->function];
    if (job->squeezing)
        return;
    if (job->length >= rate) {
        if (rate == SHA3_256_RATE)
            move_block((uint8_t *)job->state, job->in, SHA3_256_RATE, 1);
        else
            sponge_add_words(job->state, job->in, rate / 8);
        job->in += rate;
        job->length -= rate;
    } else {
        const uint8_t domain = job->function == SHAKE128 ? SHAKE_DOMAIN : SHA3_DOMAIN;
        sponge_add_last(job->state, rate, domain, job->in, job->length);
        job->squeezing = 1;
    }
}

static inline void after_permuting(sha3_job *job) {
    const size_t rate = RATE[job->function];
    const size_t length = job->out_length < rate ? job->out_length : rate;
    if (!job->squeezing)
        return;
    if (length == SHAKE128_RATE)
        move_block(job->out, (const uint8_t *)job->state, SHAKE128_RATE, 0);
    else
        memcpy(job->out, job->state, length);
    job->out += length;
    job->out_length -= length;
}

void sha3_await(sha3_job *job, size_t spare, sha3_job *beside) {
    while (job->out_length > spare) {
        before_permuting(job);
        if (can_step(beside)) {
            before_permuting(beside);
            keccak_permute_pair(job->state, beside->state);
            after_permuting(beside);
        } else
            keccak_permute(job->state);
        after_permuting(job);
    }
}
