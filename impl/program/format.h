// The saved form of a program, which is also how a program is held in memory.
// docs/saved-programs.md describes it.
#ifndef CJ_FORMAT_H
#define CJ_FORMAT_H

#include "base/buffer.h"
#include "cudajit.h"

// These values are released: never renumber one or change its fields.
typedef enum {
  CJ_RECORD_TARGET = 1,     // strings: name
  CJ_RECORD_PTX = 2,        // strings: text
  CJ_RECORD_CUBIN = 3,      // numbers: sm, driver version; strings: bytes
  CJ_RECORD_LOG = 4,        // strings: text
  CJ_RECORD_DIAGNOSTIC = 5, // numbers: severity, line, column; strings: file, message
  CJ_RECORD_KERNEL = 6,     // strings: name, symbol
  CJ_RECORD_PARAM = 7,  // of the last kernel; numbers: size, alignment, kind; strings: name, type
  CJ_RECORD_GLOBAL = 8, // numbers: size, alignment, space; strings: name, symbol, type
  CJ_RECORD_NAME = 9,   // strings: name expression, symbol
  CJ_RECORD_DEPENDENCY = 10, // strings: path
  CJ_RECORD_BITCODE = 11,    // of relocatable code; numbers: whether stripped; strings: bytes
  // From format version 2 on:
  // The IR for specialising, which is empty in a relocatable object; strings: bitcode
  CJ_RECORD_IR = 12,
  CJ_RECORD_BOUND_VALUE = 13, // of the last parameter; strings: bytes
  CJ_RECORD_BOUND_BLOCK = 14, // of the last kernel; numbers: x, y, z
  // From format version 3 on:
  // The code for the CPU, which is empty in a relocatable object; strings: an ELF object
  CJ_RECORD_OBJECT = 15,
  CJ_RECORD_FUNCTION = 16, // of plain C or C++; strings: name, symbol
  // From format version 4 on, which also adds OpenCL's kinds of parameter:
  CJ_RECORD_OPENCL = 17,      // strings: source, its wrappers, build options
  CJ_RECORD_HOST_SOURCE = 18, // strings: text
  // A hidden argument of the last kernel, passed after the user's; strings: a global's symbol, or
  // "" for the dynamic shared memory
  CJ_RECORD_HIDDEN = 19,
  CJ_RECORD_FOLLOWS_POINTERS = 20, // the last kernel uses pointers that are not arguments
  CJ_RECORD_INITIAL_VALUE = 21,    // of the last global; strings: bytes
  // From format version 5 on:
  CJ_RECORD_SUB_GROUPS = 22, // the OpenCL source uses sub-groups as warps if the device has them
  // From format version 6 on:
  CJ_RECORD_HOST_ABI = 23, // strings: name; without this record it is linux-x86_64
  // The last parameter or global has another layout in this ABI; strings: the ABI, words for which
  // parameter or global it is
  CJ_RECORD_OTHER_LAYOUT = 24,
  CJ_RECORD_END
} cj_record_tag;

enum { CJ_RECORD_FIELDS = 3 };

// A translation defines this macro if it uses warp operations.
#define CJ_WARPS_MACRO "CUDA_HAS_WARPS"

// A kernel's wrapper is named with this prefix and the kernel's symbol. The wrapper takes a buffer
// for each pointer, and takes the pointers' offsets after all the other arguments.
#define CJ_WRAPPER_PREFIX "cudajit_at_"
// Each __local argument is aligned to this within the dynamic shared memory, as a double16 needs.
enum { CJ_LOCAL_ALIGNMENT = 128 };

typedef struct {
  cj_record_tag tag;
  uint64_t numbers[CJ_RECORD_FIELDS];
  const char *strings[CJ_RECORD_FIELDS];
  size_t sizes[CJ_RECORD_FIELDS]; // when writing, 0 means up to the NUL
} cj_record;

void cj_format_begin(cj_buffer *bytes);
void cj_format_write(cj_buffer *bytes, cj_record record);
void cj_format_end(cj_buffer *bytes);

// Checks the magic number, the version, the size and the checksum.
cudajit_error *cj_format_verify(const char *bytes, size_t size);

uint64_t cj_format_version(const char *bytes);

typedef struct {
  const char *next, *end;
  bool malformed;
} cj_reader;

// The bytes must have passed cj_format_verify, or come from cj_format_end.
cj_reader cj_format_reader(const char *bytes, size_t size);
// Returns false at the end, and at a malformed record.
bool cj_format_read(cj_reader *reader, cj_record *record);

#endif
