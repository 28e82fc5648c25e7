/* Each call below names a constant number of bytes, so that its loop is specialised. */
#include "ntruprime/radix.h"

static inline void merge_pairs(uint16_t *restrict merged, uint8_t *restrict bytes,
                               const uint16_t *restrict entries, struct radix_merge merge,
                               int shed) {
    for (int i = 0; i < merge.pairs; i++)
        merged[i] = radix_merge_pair(bytes + shed * i, entries + 2 * i, &merge, shed);
}

static inline void split_pairs(uint16_t *restrict entries, const uint8_t *restrict bytes,
                               const uint16_t *restrict merged, struct radix_merge merge,
                               int shed) {
    for (int i = 0; i < merge.pairs; i++)
        radix_split_pair(entries + 2 * i, bytes + shed * i, merged[i], &merge, shed);
}

void radix_merge_bulk(uint16_t *merged, uint8_t *bytes, const uint16_t *entries,
                      const struct radix_merge *merge) {
    if (merge->shed == 2)
        merge_pairs(merged, bytes, entries, *merge, 2);
    else if (merge->shed == 1)
        merge_pairs(merged, bytes, entries, *merge, 1);
    else
        merge_pairs(merged, bytes, entries, *merge, 0);
}

void radix_split_bulk(uint16_t *entries, const uint8_t *bytes, const uint16_t *merged,
                      const struct radix_merge *merge) {
    if (merge->shed == 2)
        split_pairs(entries, bytes, merged, *merge, 2);
    else if (merge->shed == 1)
        split_pairs(entries, bytes, merged, *merge, 1);
    else
        split_pairs(entries, bytes, merged, *merge, 0);
}
