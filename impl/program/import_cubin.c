// Finds the kernels and the variables of a cubin, which is an ELF file.
//
// The section .nv.info.KERNEL lists a kernel's attributes. Each starts with a byte for its form, a
// byte for its meaning, and a 16-bit value. In one form, that value counts the bytes that follow.
#include "base/error.h"
#include "program/import.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

enum {
  CUDA_MACHINE = 190,
  INFO_SECTION = 0x70000000,
  // These are bits of a symbol's st_other.
  MANAGED_SYMBOL = 4,
  KERNEL_SYMBOL = 0x10,
  SIZED_FORM = 4,
  PARAMETER = 0x17,
  LARGE_PARAMETER = 0x45, // used if a kernel's parameters have more than 4 KiB
  MOST_PARAMETERS = 1 << 15
};

typedef struct {
  const char *bytes;
  size_t size;
  Elf64_Ehdr header;
  // For each section of code, the index of the section with its kernel's attributes.
  size_t *info_of;
  cj_buffer *records;
} cubin;

static cudajit_error *damaged(void) {
  return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the cubin is cut short or damaged");
}

static bool holds(const cubin *file, uint64_t offset, uint64_t size) {
  return offset <= file->size && size <= file->size - offset;
}

// Returns an empty section for an index that is out of range.
static Elf64_Shdr section_at(const cubin *file, size_t index) {
  Elf64_Shdr section = {0};
  if (index < file->header.e_shnum)
    memcpy(&section, file->bytes + file->header.e_shoff + index * sizeof section, sizeof section);
  return section;
}

static const char *string_at(const cubin *file, size_t table, size_t offset) {
  Elf64_Shdr strings = section_at(file, table);
  if (strings.sh_type != SHT_STRTAB || offset >= strings.sh_size) return "";
  const char *text = file->bytes + strings.sh_offset + offset;
  return memchr(text, 0, strings.sh_size - offset) ? text : "";
}

// Sets sizes[i] for each parameter i. Returns false if the attributes are damaged.
static bool read_sizes(const cubin *file, Elf64_Shdr info, uint32_t *sizes, size_t *count) {
  const char *end = file->bytes + info.sh_offset + info.sh_size;
  for (const char *at = file->bytes + info.sh_offset; end - at >= 4;) {
    struct {
      uint8_t form, meaning;
      uint16_t length;
    } attribute;
    memcpy(&attribute, at, sizeof attribute);
    at += sizeof attribute;
    if (attribute.form != SIZED_FORM) continue;
    if (attribute.length > end - at) return false;
    if (attribute.meaning == PARAMETER || attribute.meaning == LARGE_PARAMETER) {
      struct {
        uint32_t unused;
        uint16_t index, offset;
        uint32_t size_and_flags;
      } param;
      if (attribute.length < sizeof param) return false;
      memcpy(&param, at, sizeof param);
      if (param.index >= MOST_PARAMETERS) return false;
      for (; *count <= param.index; ++*count) sizes[*count] = 0;
      sizes[param.index] = attribute.meaning == PARAMETER ? param.size_and_flags >> 18
                                                          : param.size_and_flags & UINT16_MAX;
    }
    at += attribute.length;
  }
  return true;
}

static cudajit_error *read_kernel(const cubin *file, const char *name, size_t code) {
  if (code >= file->header.e_shnum || !file->info_of[code]) return damaged();
  uint32_t *sizes = malloc(MOST_PARAMETERS * sizeof *sizes);
  if (!sizes) return cj_out_of_memory();
  size_t count = 0;
  bool sound = read_sizes(file, section_at(file, file->info_of[code]), sizes, &count);
  cj_format_write(file->records, (cj_record){CJ_RECORD_KERNEL, .strings = {name, name}});
  for (size_t i = 0; sound && i < count; i++) {
    sound = sizes[i];
    cj_format_write(
        file->records,
        (cj_record){CJ_RECORD_PARAM, {sizes[i], 1, CUDAJIT_KIND_BYTES}, .strings = {"", ""}});
  }
  free(sizes);
  return sound ? NULL : damaged();
}

static cudajit_error *read_symbols(const cubin *file, Elf64_Shdr table) {
  for (size_t i = 0; i < table.sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym symbol;
    memcpy(&symbol, file->bytes + table.sh_offset + i * sizeof symbol, sizeof symbol);
    const char *name = string_at(file, table.sh_link, symbol.st_name);
    // A name with a $ is one of the compiler's own.
    if (!*name || *name == '$' || symbol.st_shndx == SHN_UNDEF) continue;
    unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC && symbol.st_other & KERNEL_SYMBOL)
      CJ_TRY(read_kernel(file, name, symbol.st_shndx));
    const char *place =
        string_at(file, file->header.e_shstrndx, section_at(file, symbol.st_shndx).sh_name);
    bool is_constant = strcmp(place, ".nv.constant3") == 0;
    if (type != STT_OBJECT || !(is_constant || strncmp(place, ".nv.global", 10) == 0)) continue;
    cudajit_space space = is_constant                        ? CUDAJIT_SPACE_CONSTANT
                          : symbol.st_other & MANAGED_SYMBOL ? CUDAJIT_SPACE_MANAGED
                                                             : CUDAJIT_SPACE_GLOBAL;
    cj_format_write(
        file->records,
        (cj_record){CJ_RECORD_GLOBAL, {symbol.st_size, 1, space}, .strings = {name, name, ""}});
  }
  return NULL;
}

static cudajit_error *read_sections(const cubin *file) {
  Elf64_Shdr symbols = {0};
  for (size_t i = 0; i < file->header.e_shnum; i++) {
    Elf64_Shdr section = section_at(file, i);
    bool is_read = section.sh_type == SHT_PROGBITS || section.sh_type == SHT_STRTAB ||
                   section.sh_type == SHT_SYMTAB || section.sh_type == INFO_SECTION;
    if (is_read && !holds(file, section.sh_offset, section.sh_size)) return damaged();
    if (section.sh_type == SHT_SYMTAB && !symbols.sh_size) symbols = section;
    if (section.sh_type == INFO_SECTION && section.sh_info < file->header.e_shnum)
      file->info_of[section.sh_info] = i;
  }
  return symbols.sh_size ? read_symbols(file, symbols) : damaged();
}

cudajit_error *cj_import_cubin(const char *bytes, size_t size, cj_buffer *records) {
  cubin file = {bytes, size, .records = records};
  const Elf64_Ehdr *header = &file.header;
  if (size < sizeof *header) return damaged();
  memcpy(&file.header, bytes, sizeof *header);
  if (header->e_machine != CUDA_MACHINE || header->e_ident[EI_CLASS] != ELFCLASS64)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "this ELF file is not a 64-bit cubin");
  if (header->e_type != ET_EXEC)
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the cubin is relocatable; link it first");
  // The driver is not told the size, so it trusts these tables.
  if (header->e_shentsize != sizeof(Elf64_Shdr) ||
      !holds(&file, header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr)) ||
      !holds(&file, header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize))
    return damaged();

  unsigned sm = header->e_flags >> (header->e_ident[EI_ABIVERSION] < 8 ? 0 : 8) & UINT8_MAX;
  CJ_TRY(cj_import_target(sm, 0, 0, records));
  cj_format_write(records, (cj_record){CJ_RECORD_PTX, .strings = {""}});
  cj_format_write(records, (cj_record){CJ_RECORD_CUBIN, {sm, 0}, {bytes}, {size}});
  if (!(file.info_of = calloc(header->e_shnum + 1U, sizeof *file.info_of)))
    return cj_out_of_memory();
  cudajit_error *error = read_sections(&file);
  free(file.info_of);
  return error;
}
