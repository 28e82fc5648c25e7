/* Calls that do nothing unless a harness replaces them, so that the code that is checked is the
 * code that ships. */
#ifndef RB_HOOKS_H
#define RB_HOOKS_H

#include "namespace.h"
#include <stddef.h>

/* These bytes derive from a secret but are public from here on: code may branch on them. */
#define declassify RB_NAME(declassify)
void declassify(void *data, size_t length);

enum coprocessor_work { COPROCESSOR_MULTIPLY, COPROCESSOR_ADD };

/* The instructions between these two stand for one co-processor operation of this width. */
#define coprocessor_begin RB_NAME(coprocessor_begin)
void coprocessor_begin(enum coprocessor_work work, unsigned bits);

#define coprocessor_end RB_NAME(coprocessor_end)
void coprocessor_end(void);

#endif
