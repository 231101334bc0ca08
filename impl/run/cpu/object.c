#include "run/cpu/object.h"

#include "base/error.h"
#include "base/os/mapping.h"
#include "run/cpu/debugger.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { CODE, CONSTANTS, DATA, SEGMENTS };

struct cj_object {
  cj_buffer file; // a copy, in which the sections get their addresses
  Elf64_Shdr *sections;
  size_t section_count;
  const Elf64_Sym *symbols;
  size_t symbol_count;
  const char *names, *section_names;
  char *memory;
  size_t starts[SEGMENTS + 1];
  cj_debugger_entry for_debugger;
};

static cudajit_error *malformed(void) {
  return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the program's machine code is malformed");
}

cudajit_error *cj_object_accepts(const cudajit_program *program) {
  cj_target own = cj_own_cpu();
  if (program->target.kind != CJ_TARGET_CPU)
    return cj_error(CUDAJIT_ERROR_TARGET, "the program is for %s; compile it for the target cpu",
                    program->target_name);
  if (program->target.architecture != own.architecture || program->target.level > own.level) {
    char name[CJ_TARGET_NAME_SIZE];
    cj_target_name(own, name);
    return cj_error(CUDAJIT_ERROR_TARGET,
                    "the program is for %s, and this processor lacks some of those instructions; "
                    "compile it for %s",
                    program->target_name, name);
  }
  if (program->object_size) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the program is relocatable; link it first");
}

static bool in_file(const cj_object *object, uint64_t offset, uint64_t size) {
  return offset <= object->file.size && size <= object->file.size - offset;
}

// A NUL follows the file, so any name that starts inside the file is terminated.
static bool index_file(cj_object *object) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)object->file.data;
  if (!in_file(object, 0, sizeof *header) || header->e_machine != cj_elf_machine ||
      header->e_shoff % 8 ||
      !in_file(object, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) ||
      header->e_shstrndx >= header->e_shnum)
    return false;
  object->sections = (Elf64_Shdr *)(object->file.data + header->e_shoff);
  object->section_count = header->e_shnum;
  for (const Elf64_Shdr *each = object->sections; each < object->sections + header->e_shnum;
       each++) {
    uint64_t names_at = object->sections[header->e_shstrndx].sh_offset;
    bool is_table = each->sh_type == SHT_SYMTAB || each->sh_type == SHT_RELA;
    // The section headers must come last. We write to them, so they must not overlap any data that
    // we have checked.
    if (each->sh_type != SHT_NOBITS &&
        (each->sh_offset > header->e_shoff || each->sh_size > header->e_shoff - each->sh_offset))
      return false;
    if (!in_file(object, names_at, each->sh_name) || each->sh_link >= header->e_shnum ||
        (is_table && each->sh_offset % 8))
      return false;
    object->section_names = object->file.data + names_at;
    if (each->sh_type != SHT_SYMTAB) continue;
    object->symbols = (const Elf64_Sym *)(object->file.data + each->sh_offset);
    object->symbol_count = each->sh_size / sizeof(Elf64_Sym);
    uint64_t at = object->sections[each->sh_link].sh_offset;
    if (!in_file(object, at, 0)) return false;

    for (size_t i = 0; i < object->symbol_count; i++)
      if (!in_file(object, at, object->symbols[i].st_name)) return false;
    object->names = object->file.data + at;
  }
  return true;
}

static size_t round_up(size_t size, size_t unit) {
  return unit ? (size + unit - 1) / unit * unit : size;
}

static cudajit_error *map_sections(cj_object *object) {
  size_t page = cj_page_size();
  size_t size = (object->symbol_count + 1) * sizeof(cj_slot);
  for (int segment = CODE; segment < SEGMENTS; segment++) {
    for (Elf64_Shdr *each = object->sections; each < object->sections + object->section_count;
         each++) {
      int own = each->sh_flags & SHF_EXECINSTR ? CODE
                : each->sh_flags & SHF_WRITE   ? DATA
                                               : CONSTANTS;
      if (!(each->sh_flags & SHF_ALLOC) || own != segment) continue;
      each->sh_addr = round_up(size, each->sh_addralign);
      size = each->sh_addr + each->sh_size;
      // The sections refer to each other by 32-bit offsets.
      if (each->sh_size > INT_MAX || size > INT_MAX || each->sh_addralign > page)
        return cj_error(CUDAJIT_ERROR_LIMIT,
                        "the program's code and variables take more than 2 GiB, or "
                        "are aligned to more than a page");
    }
    size = object->starts[segment + 1] = round_up(size, page);
  }
  void *memory = cj_pages_allocate(size);
  if (!memory) return cj_out_of_memory();
  object->memory = memory;
  for (Elf64_Shdr *each = object->sections; each < object->sections + object->section_count;
       each++) {
    if (!(each->sh_flags & SHF_ALLOC)) continue;
    if (each->sh_type != SHT_NOBITS)
      memcpy(object->memory + each->sh_addr, object->file.data + each->sh_offset, each->sh_size);
    each->sh_addr += (uintptr_t)memory;
  }
  return NULL;
}

static cudajit_error *resolve_symbols(cj_object *object, cj_linking linking) {
  cj_slot *slots = (cj_slot *)object->memory;
  slots[object->symbol_count].address = (uintptr_t)linking.handle;
  for (size_t i = 1; i < object->symbol_count; i++) {
    const Elf64_Sym *symbol = &object->symbols[i];
    const char *name = object->names + symbol->st_name;
    slots[i] = cj_slot_for(symbol->st_value);
    if (symbol->st_shndx != SHN_UNDEF) {
      if (symbol->st_shndx < object->section_count)
        slots[i].address += object->sections[symbol->st_shndx].sh_addr;
    } else if (strcmp(name, "__dso_handle") == 0 || strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0) {
      slots[i].address = (uintptr_t)&slots[object->symbol_count];
    } else if (!(slots[i].address = linking.resolve(linking.context, name)) &&
               ELF64_ST_BIND(symbol->st_info) != STB_WEAK) {
      return cj_error(CUDAJIT_ERROR_NOT_FOUND,
                      "the program uses '%s', which neither it nor the host defines", name);
    }
  }
  return NULL;
}

static bool relocate(const cj_object *object, const Elf64_Shdr *section, const Elf64_Rela *entry) {
  size_t index = ELF64_R_SYM(entry->r_info);
  if (index >= object->symbol_count || entry->r_offset > section->sh_size) return false;
  return cj_relocate(&(cj_relocation){
      .type = (uint32_t)ELF64_R_TYPE(entry->r_info),
      .place = object->memory + (section->sh_addr + entry->r_offset - (uintptr_t)object->memory),
      .room = section->sh_size - entry->r_offset,
      .slot = (const cj_slot *)object->memory + index,
      .is_import = object->symbols[index].st_shndx == SHN_UNDEF,
      .addend = entry->r_addend});
}

static cudajit_error *link_object(cj_object *object, cj_linking linking) {
  if (object->file.failed) return cj_out_of_memory();
  if (!index_file(object)) return malformed();
  CJ_TRY(map_sections(object));
  CJ_TRY(resolve_symbols(object, linking));
  bool has_lines = false;
  for (const Elf64_Shdr *each = object->sections; each < object->sections + object->section_count;
       each++) {
    has_lines |= strcmp(object->section_names + each->sh_name, ".debug_line") == 0;
    if (each->sh_type != SHT_RELA) continue;
    if (each->sh_info >= object->section_count) return malformed();
    const Elf64_Shdr *target = &object->sections[each->sh_info];
    const Elf64_Rela *entries = (const Elf64_Rela *)(object->file.data + each->sh_offset);
    for (size_t i = 0; target->sh_flags & SHF_ALLOC && i < each->sh_size / sizeof *entries; i++)
      if (!relocate(object, target, &entries[i])) return malformed();
  }
  for (int segment = CODE; segment < DATA; segment++) {
    int failure = cj_pages_protect(object->memory + object->starts[segment],
                                   object->starts[segment + 1] - object->starts[segment],
                                   segment == CODE ? CJ_EXECUTABLE : CJ_READ_ONLY);
    if (failure)
      return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "this process may not make memory executable: %s",
                      strerror(failure));
  }
  if (!has_lines) return NULL;
  object->for_debugger = (cj_debugger_entry){.bytes = object->file.data, .size = object->file.size};
  if (!cj_debugger_add(&object->for_debugger)) object->for_debugger.bytes = NULL;
  return NULL;
}

cudajit_error *cj_object_load(const cudajit_program *program, cj_linking linking,
                              cj_object **object) {
  cj_object *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  cj_buffer_append(&made->file, program->object, program->object_size);
  cudajit_error *error = link_object(made, linking);
  if (error) cj_object_free(made);
  else *object = made;
  return error;
}

void *cj_object_symbol(const cj_object *object, const char *name) {
  for (size_t i = 1; i < object->symbol_count; i++) {
    const Elf64_Sym *symbol = &object->symbols[i];
    if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol->st_info) != STB_LOCAL &&
        strcmp(object->names + symbol->st_name, name) == 0) {
      uintptr_t offset = ((const cj_slot *)object->memory)[i].address - (uintptr_t)object->memory;
      return offset <= object->starts[SEGMENTS] ? object->memory + offset : NULL;
    }
  }
  return NULL;
}

cj_range cj_object_range(const cj_object *object) {
  return (cj_range){object->memory, object->starts[SEGMENTS]};
}

bool cj_object_contains(const cj_object *object, const void *address, size_t size) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)object->memory;
  return offset < object->starts[SEGMENTS] && size <= object->starts[SEGMENTS] - offset;
}

// ".init_array.200" has the priority 200, and ".init_array" comes after all that have one.
static unsigned long priority_of(const cj_object *object, const Elf64_Shdr *section) {
  const char *number = strrchr(object->section_names + section->sh_name, '.');
  unsigned long priority = number ? strtoul(number + 1, NULL, 10) : 0;
  return priority ? priority : USHRT_MAX;
}

void cj_object_run(const cj_object *object, bool constructors) {
  // Destructors run from the highest priority down. Complementing their priorities reverses the
  // order, so that one ascending loop serves both cases.
  unsigned long flip = constructors ? 0 : ULONG_MAX;
  for (unsigned long done = 0, next;; done = next) {
    next = ULONG_MAX;
    for (const Elf64_Shdr *each = object->sections; each < object->sections + object->section_count;
         each++) {
      if (each->sh_type != (constructors ? SHT_INIT_ARRAY : SHT_FINI_ARRAY)) continue;
      unsigned long turn = priority_of(object, each) ^ flip;
      if (turn > done && turn < next) next = turn;
      void (**functions)(void) =
          (void (**)(void))(object->memory + (each->sh_addr - (uintptr_t)object->memory));
      size_t count = turn == done ? each->sh_size / sizeof *functions : 0;
      for (size_t i = 0; i < count; i++) functions[constructors ? i : count - 1 - i]();
    }
    if (next == ULONG_MAX) return;
  }
}

void cj_object_free(cj_object *object) {
  if (!object) return;
  if (object->for_debugger.bytes) cj_debugger_remove(&object->for_debugger);
  if (object->memory) cj_pages_free(object->memory, object->starts[SEGMENTS]);
  cj_buffer_free(&object->file);
  free(object);
}
