// Which PTX version the instructions of inline assembly need.
#ifndef CJ_INSTRUCTIONS_H
#define CJ_INSTRUCTIONS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns the oldest PTX version (78 for 7.8, and at least 70) that one inline assembly statement
// needs on a GPU. The caller must take the maximum with the GPU's own first version, because
// instructions that were introduced with their GPU are not counted.
//
// The text is in the form that LLVM's IR holds, and needs no terminator. For text that is not valid
// PTX for the GPU the result is arbitrary; the assembler will refuse it anyway.
//
// An operand such as $1 does not show its type. That matters only for the size of st.bulk, which
// counts as 64 bits wide unless the caller has replaced it with a name of LLVM's, such as %r1.
unsigned cj_ptx_version_for(const char *text, size_t size, unsigned sm, char variant);

#ifdef __cplusplus
}
#endif

#endif
