#include "hash/sha3_jobs.h"

void sha3_run(const sha3_job *jobs, unsigned count) {
    for (const sha3_job *job = jobs; job < jobs + count; job++) {
        if (job->function == SHAKE128)
            shake128(job->out, job->out_length, job->in, job->length);
        else if (job->function == SHA3_256)
            sha3_256(job->out, job->in, job->length);
        else
            sha3_512(job->out, job->in, job->length);
    }
}
