/* Several hashes as one request, so that a back end may run independent ones side by side. */
#ifndef RB_SHA3_JOBS_H
#define RB_SHA3_JOBS_H

#include "hash/sha3.h"

enum sha3_function { SHA3_256, SHA3_512, SHAKE128 };

typedef struct {
    enum sha3_function function;
    uint8_t *out;
    size_t out_length; /* the digest's size for SHA-3; at least 1 */
    const uint8_t *in;
    size_t length;
    unsigned after; /* bit i is set if this job reads what the earlier job i writes */
} sha3_job;

/* The same as running the jobs, at most 16, in order. No output overlaps another. */
#define sha3_run RB_NAME(sha3_run)
void sha3_run(const sha3_job *jobs, unsigned count);

#endif
