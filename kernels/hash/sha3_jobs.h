/* Hashes as jobs, so that a back end that permutes two states at once can advance a second job
 * beside the one that is wanted. Any other back end runs each job whole, and ignores `beside`. */
#ifndef RB_SHA3_JOBS_H
#define RB_SHA3_JOBS_H

#include "hash/sha3.h"
#include "params.h"

#if defined(SHA3_IN_PAIRS) && defined(RB_OWN_HASHES)
#undef SHA3_IN_PAIRS
#endif

enum sha3_function { SHA3_256, SHA3_512, SHAKE128 };

/* The pointers and lengths are those of what is left. No output overlaps another. */
typedef struct {
    enum sha3_function function;
    uint8_t *out;
    size_t out_length; /* the digest's size for SHA-3; at least 1 */
    const uint8_t *in;
    size_t length;
#ifdef SHA3_IN_PAIRS
    size_t unwritten; /* this many bytes at the end of the input cannot be read yet */
    int squeezing;
    uint64_t state[25];
#endif
} sha3_job;

#define SHA3_JOB(name, to, to_length, from, from_length)                                           \
    ((sha3_job){                                                                                   \
        .function = name, .out = to, .out_length = to_length, .in = from, .length = from_length})

/* A job is either begun and then awaited, or finished; all its input is written by then. Until it
 * is done it may also be another's `beside`, which can be NULL.
 *
 *   sha3_await(job, spare, beside)   writes all of the output but at most the last `spare` bytes
 *   sha3_finish(job, beside)         writes all of it, and takes the whole input to be written
 *   sha3_withhold(job)               says that none of the input is written yet
 *   sha3_supply(job, length)         says that this much more of it is, if any was withheld */
#ifdef SHA3_IN_PAIRS
#define sha3_await RB_NAME(sha3_await)
void sha3_await(sha3_job *job, size_t spare, sha3_job *beside);

static inline void sha3_begin(sha3_job *job) {
    (void)job;
}

static inline void sha3_finish(sha3_job *job, sha3_job *beside) {
    sha3_await(job, 0, beside);
}

static inline void sha3_withhold(sha3_job *job) {
    job->unwritten = job->length;
}

static inline void sha3_supply(sha3_job *job, size_t length) {
    job->unwritten -= length < job->unwritten ? length : job->unwritten;
}
#else
static inline __attribute__((always_inline)) void sha3_begin(sha3_job *job) {
    if (job->function == SHAKE128)
        shake128(job->out, job->out_length, job->in, job->length);
    else if (job->function == SHA3_256)
        sha3_256(job->out, job->in, job->length);
    else
        sha3_512(job->out, job->in, job->length);
}

static inline void sha3_await(sha3_job *job, size_t spare, sha3_job *beside) {
    (void)job, (void)spare, (void)beside;
}

static inline __attribute__((always_inline)) void sha3_finish(sha3_job *job, sha3_job *beside) {
    (void)beside;
    sha3_begin(job);
}

static inline void sha3_withhold(sha3_job *job) {
    (void)job;
}

static inline void sha3_supply(sha3_job *job, size_t length) {
    (void)job, (void)length;
}
#endif

static inline
    __attribute__((always_inline)) void sha3_now(enum sha3_function function, uint8_t *out,
                                                 size_t out_length, const uint8_t *in,
                                                 size_t length, sha3_job *beside) {
    sha3_job job = SHA3_JOB(function, out, out_length, in, length);
    sha3_finish(&job, beside);
}

#endif
