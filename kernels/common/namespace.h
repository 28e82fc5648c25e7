/* Every exported symbol is RB_PREFIX followed by its name. Assembly may include this file. */
#ifndef RB_NAMESPACE_H
#define RB_NAMESPACE_H

#ifndef RB_PREFIX
#define RB_PREFIX rb_
#endif

#define RB_PASTE_EXPANDED(a, b) a##b
#define RB_PASTE(a, b) RB_PASTE_EXPANDED(a, b)
#define RB_NAME(name) RB_PASTE(RB_PREFIX, name)

#define RB_ALIGNED __attribute__((aligned(32)))

#endif
