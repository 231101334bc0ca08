// The implementation of base/os/machine_code.h for x86-64.
#include "base/os/machine_code.h"

#include <elf.h>
#include <string.h>

// The <elf.h> of an old C library lacks these two relocation types.
enum { GOTPCRELX = 41, REX_GOTPCRELX = 42 };

const uint16_t cj_elf_machine = EM_X86_64;

// jmp *-14(%rip)
cj_slot cj_slot_for(uint64_t address) {
  return (cj_slot){address, {0xff, 0x25, 0xf2, 0xff, 0xff, 0xff}};
}

bool cj_relocate(const cj_relocation *relocation) {
  uint32_t type = relocation->type;
  size_t size = type == R_X86_64_64 || type == R_X86_64_PC64 ? 8 : 4;
  if (size > relocation->room) return false;
  uint64_t value = relocation->slot->address;
  if (type == R_X86_64_GOTPCREL || type == GOTPCRELX || type == REX_GOTPCRELX)
    value = (uintptr_t)&relocation->slot->address;
  else if (type == R_X86_64_PLT32 && relocation->is_import)
    value = (uintptr_t)relocation->slot->jump;
  else if (size == 4 && type != R_X86_64_PLT32 && type != R_X86_64_PC32) return false;
  value += (uint64_t)relocation->addend - (type == R_X86_64_64 ? 0 : (uintptr_t)relocation->place);
  memcpy(relocation->place, &value, size);
  return size == 8 || (int64_t)value == (int32_t)value;
}

#define HELPERS(F) F(__fixxfti), F(__fixunsxfti), F(__floattixf), F(__floatuntixf)
void HELPERS(CJ_DECLARE_FROM_LIBGCC);
const cj_import cj_own_helpers[] = {HELPERS(CJ_FROM_LIBGCC)};
const size_t cj_own_helper_count = sizeof cj_own_helpers / sizeof *cj_own_helpers;
