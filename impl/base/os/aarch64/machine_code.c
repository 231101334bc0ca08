// The implementation of base/os/machine_code.h for aarch64. The relocations are those of "ELF for
// the Arm 64-bit Architecture" that position-independent code of the small model has.
#include "base/os/machine_code.h"

#include <string.h>

// The <elf.h> of an old C library lacks these.
const uint16_t cj_elf_machine = 183;
enum {
  ABS64 = 257,
  PREL64 = 260,
  PREL32 = 261,
  LD_PREL_LO19 = 273,
  ADR_PREL_LO21 = 274,
  ADR_PREL_PG_HI21 = 275,
  ADD_ABS_LO12_NC = 277,
  LDST8_ABS_LO12_NC = 278,
  TSTBR14 = 279,
  CONDBR19 = 280,
  JUMP26 = 282,
  CALL26 = 283,
  LDST16_ABS_LO12_NC = 284,
  LDST32_ABS_LO12_NC = 285,
  LDST64_ABS_LO12_NC = 286,
  LDST128_ABS_LO12_NC = 299,
  ADR_GOT_PAGE = 311,
  LD64_GOT_LO12_NC = 312,
  PLT32 = 314
};

// ldr x16, .-8; br x16
cj_slot cj_slot_for(uint64_t address) {
  return (cj_slot){address, {0xd0, 0xff, 0xff, 0x58, 0x00, 0x02, 0x1f, 0xd6}};
}

static void set_bits(char *place, int first, int count, uint64_t value) {
  uint32_t word;
  memcpy(&word, place, sizeof word);
  uint32_t mask = (uint32_t)((UINT64_C(1) << count) - 1) << first;
  word = (word & ~mask) | ((uint32_t)value << first & mask);
  memcpy(place, &word, sizeof word);
}

static bool fits(uint64_t offset, int bits) {
  return (offset + (UINT64_C(1) << (bits - 1))) >> bits == 0;
}

// The offset of a branch or of a literal counts instructions.
static bool set_distance(char *place, int first, int count, uint64_t offset) {
  set_bits(place, first, count, offset >> 2);
  return fits(offset, count + 2) && offset % 4 == 0;
}

// ADR and ADRP keep the two lowest bits of their offset apart from the others.
static bool set_address(char *place, uint64_t offset, int unit_bits) {
  set_bits(place, 29, 2, offset >> unit_bits);
  set_bits(place, 5, 19, offset >> unit_bits >> 2);
  return fits(offset, 21 + unit_bits);
}

// The offset of a load or a store counts values of the size that it moves.
static bool set_offset_in_page(char *place, uint64_t address, int size_bits) {
  set_bits(place, 10, 12, address % 4096 >> size_bits);
  return address % (1U << size_bits) == 0;
}

bool cj_relocate(const cj_relocation *relocation) {
  uint32_t type = relocation->type;
  char *place = relocation->place;
  if (relocation->room < (type == ABS64 || type == PREL64 ? 8 : 4)) return false;
  uint64_t address = relocation->slot->address;
  if (type == ADR_GOT_PAGE || type == LD64_GOT_LO12_NC) {
    // An addend would ask for a slot that holds the sum.
    if (relocation->addend) return false;
    address = (uintptr_t)&relocation->slot->address;
  } else if (relocation->is_import && (type == JUMP26 || type == CALL26 || type == PLT32)) {
    address = (uintptr_t)relocation->slot->jump;
  }
  address += (uint64_t)relocation->addend;
  uint64_t offset = address - (uintptr_t)place;
  switch (type) {
  case ABS64:
  case PREL64:
    memcpy(place, type == ABS64 ? &address : &offset, sizeof address);
    return true;
  case PREL32:
  case PLT32:
    set_bits(place, 0, 32, offset);
    return fits(offset, 32);
  case JUMP26:
  case CALL26:
    return set_distance(place, 0, 26, offset);
  case CONDBR19:
  case LD_PREL_LO19:
    return set_distance(place, 5, 19, offset);
  case TSTBR14:
    return set_distance(place, 5, 14, offset);
  case ADR_PREL_LO21:
    return set_address(place, offset, 0);
  case ADR_PREL_PG_HI21:
  case ADR_GOT_PAGE:
    return set_address(place, address / 4096 * 4096 - (uintptr_t)place / 4096 * 4096, 12);
  case ADD_ABS_LO12_NC:
  case LDST8_ABS_LO12_NC:
    return set_offset_in_page(place, address, 0);
  case LDST16_ABS_LO12_NC:
    return set_offset_in_page(place, address, 1);
  case LDST32_ABS_LO12_NC:
    return set_offset_in_page(place, address, 2);
  case LDST64_ABS_LO12_NC:
  case LD64_GOT_LO12_NC:
    return set_offset_in_page(place, address, 3);
  case LDST128_ABS_LO12_NC:
    return set_offset_in_page(place, address, 4);
  default:
    return false;
  }
}

// `long double` has 128 bits, and all its arithmetic is in software.
#define HELPERS(F)                                                                                 \
  F(__addtf3), F(__subtf3), F(__multf3), F(__divtf3), F(__eqtf2), F(__netf2), F(__lttf2),          \
      F(__letf2), F(__gttf2), F(__getf2), F(__unordtf2), F(__extendsftf2), F(__extenddftf2),       \
      F(__trunctfsf2), F(__trunctfdf2), F(__fixtfsi), F(__fixtfdi), F(__fixtfti), F(__fixunstfsi), \
      F(__fixunstfdi), F(__fixunstfti), F(__floatsitf), F(__floatditf), F(__floattitf),            \
      F(__floatunsitf), F(__floatunditf), F(__floatuntitf)
void HELPERS(CJ_DECLARE_FROM_LIBGCC);
const cj_import cj_own_helpers[] = {HELPERS(CJ_FROM_LIBGCC)};
const size_t cj_own_helper_count = sizeof cj_own_helpers / sizeof *cj_own_helpers;
