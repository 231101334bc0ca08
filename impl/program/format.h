// The saved form of a program, which is also how a program is held in memory.
// docs/saved-programs.md describes it.
#ifndef CJ_FORMAT_H
#define CJ_FORMAT_H

#include "base/buffer.h"
#include "cudajit.h"

// Released values: never renumber one or change its fields.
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
  CJ_RECORD_IR = 12,          // for specialising, and empty in a part to link; strings: bitcode
  CJ_RECORD_BOUND_VALUE = 13, // of the last parameter; strings: bytes
  CJ_RECORD_BOUND_BLOCK = 14, // of the last kernel; numbers: x, y, z
  // From format version 3 on:
  CJ_RECORD_OBJECT = 15,   // for the CPU, and empty in a part to link; strings: an ELF object
  CJ_RECORD_FUNCTION = 16, // of plain C or C++; strings: name, symbol
  // From format version 4 on, which also has the kinds of parameter that are OpenCL's:
  CJ_RECORD_OPENCL = 17,      // strings: source, its wrappers, build options
  CJ_RECORD_HOST_SOURCE = 18, // strings: text
  // An argument of the last kernel after the user's; strings: a global's symbol, or nothing for the
  // dynamic shared memory
  CJ_RECORD_HIDDEN = 19,
  CJ_RECORD_FOLLOWS_POINTERS = 20, // the last kernel uses pointers that are no arguments
  CJ_RECORD_INITIAL_VALUE = 21,    // of the last global; strings: bytes
  // From format version 5 on:
  CJ_RECORD_SUB_GROUPS = 22, // the OpenCL source uses sub-groups as warps if the device has them
  CJ_RECORD_END
} cj_record_tag;

enum { CJ_RECORD_FIELDS = 3 };

// OpenCL source that defines this macro is a translation that has warps.
#define CJ_WARPS_MACRO "CUDA_HAS_WARPS"

// With a kernel's symbol, the name of its wrapper: that takes a buffer for each pointer, and after
// all other arguments their offsets.
#define CJ_WRAPPER_PREFIX "cudajit_at_"
// Of each __local argument within the dynamic shared memory: that of a double16.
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
// False at the end, and at a malformed record.
bool cj_format_read(cj_reader *reader, cj_record *record);

#endif
