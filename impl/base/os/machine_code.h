// What the loader of CPU programs must know about the processor's machine code.
#ifndef CJ_OS_MACHINE_CODE_H
#define CJ_OS_MACHINE_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The e_machine of an ELF file.
extern const uint16_t cj_elf_machine;

// Each symbol has a slot in the code segment. It holds the symbol's address, and a jump to it for
// calls that cannot reach that far.
typedef struct {
  uint64_t address;
  unsigned char jump[8];
} cj_slot;
cj_slot cj_slot_for(uint64_t address);

typedef struct {
  uint32_t type; // ELF's
  char *place;
  size_t room; // how many bytes of the section are left at that place
  const cj_slot *slot;
  bool is_import; // the symbol lies outside the object
  int64_t addend;
} cj_relocation;
// Returns false if the type is unknown, or if the result does not fit.
bool cj_relocate(const cj_relocation *relocation);

typedef struct {
  const char *name;
  void (*address)(void);
} cj_import;

#define CJ_IMPORT(function) {#function, (void (*)(void))(function)},
// Defines an import of a function from libgcc, whatever its type.
#define CJ_DECLARE_FROM_LIBGCC(name) libgcc##name(void) __asm__(#name)
#define CJ_FROM_LIBGCC(name) {#name, libgcc##name}

// The functions of the C library and libgcc that code calls on every architecture.
extern const cj_import cj_system_helpers[];
extern const size_t cj_system_helper_count;
// The functions of libgcc that only this architecture's code calls, as for `long double`.
extern const cj_import cj_own_helpers[];
extern const size_t cj_own_helper_count;

#endif
