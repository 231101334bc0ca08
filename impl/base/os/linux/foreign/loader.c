// Finds the system's dynamic loader, and maps it into this process.
#include "base/os/file.h"
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"
#include "base/os/machine_code.h"
#include "base/os/mapping.h"
#include "base/os/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  cj_handle file;
  Elf64_Ehdr header;
  Elf64_Phdr segments[32];
} elf_file;

static bool read_at(cj_handle file, void *bytes, size_t size, uint64_t offset) {
  return pread(file, bytes, size, (off_t)offset) == (ssize_t)size;
}

// The caller closes the file, even after a failure.
static int open_elf(const char *path, elf_file *elf) {
  int failure = cj_file_open(path, &elf->file);
  if (failure) return failure;
  const Elf64_Ehdr *header = &elf->header;
  bool fits =
      read_at(elf->file, &elf->header, sizeof *header, 0) &&
      memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_CLASS] == ELFCLASS64 &&
      header->e_machine == cj_elf_machine &&
      header->e_phnum * sizeof *elf->segments <= sizeof elf->segments &&
      read_at(elf->file, elf->segments, header->e_phnum * sizeof *elf->segments, header->e_phoff);
  return fits ? 0 : ENOEXEC;
}

static bool read_interpreter(const char *program, char path[CJ_LOADER_PATH_SIZE]) {
  elf_file elf;
  bool found = false;
  if (!open_elf(program, &elf))
    for (const Elf64_Phdr *each = elf.segments; each < elf.segments + elf.header.e_phnum; each++)
      if (each->p_type == PT_INTERP && each->p_filesz < CJ_LOADER_PATH_SIZE) {
        found = read_at(elf.file, path, each->p_filesz, each->p_offset);
        path[each->p_filesz] = 0;
      }
  cj_file_close(elf.file);
  return found;
}

// Unlike `access`, this also finds a file in an emulator's sysroot.
static bool exists(const char *path) {
  cj_handle file;
  int failure = cj_file_open(path, &file);
  cj_file_close(file);
  return failure != ENOENT && failure != ENOTDIR;
}

// We ask the system's own programs before we try the usual path, because NixOS keeps its loader
// elsewhere and has only a placeholder there. musl's loader has another name, and cannot load the
// driver.
bool cj_loader_find(char path[CJ_LOADER_PATH_SIZE]) {
  const char *chosen = cj_environment("CUDAJIT_LOADER");
  if (chosen) return snprintf(path, CJ_LOADER_PATH_SIZE, "%s", chosen) > 0;
  static const char *const programs[] = {"/bin/sh", "/usr/bin/env"};
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
    if (read_interpreter(programs[i], path) && strstr(path, "/ld-linux") && exists(path))
      return true;
  snprintf(path, CJ_LOADER_PATH_SIZE, CJ_USUAL_LOADER);
  return exists(path);
}

static int map_segment(const elf_file *elf, const Elf64_Phdr *segment, char *start) {
  size_t page = cj_page_size();
  size_t first = segment->p_vaddr / page * page;
  size_t file_end = segment->p_vaddr + segment->p_filesz;
  int rights = PROT_READ | (segment->p_flags & PF_W   ? PROT_WRITE
                            : segment->p_flags & PF_X ? PROT_EXEC
                                                      : 0);
  if (mprotect(start + first, segment->p_vaddr + segment->p_memsz - first, rights & ~PROT_EXEC) ||
      (segment->p_filesz &&
       mmap(start + first, file_end - first, rights, MAP_PRIVATE | MAP_FIXED, elf->file,
            (off_t)(segment->p_offset / page * page)) == MAP_FAILED))
    return errno;
  // The variables that start as zeros begin in the middle of the file's last page.
  if (segment->p_memsz > segment->p_filesz && rights & PROT_WRITE)
    memset(start + file_end, 0, -file_end % page);
  return 0;
}

static int map_segments(const elf_file *elf, cj_loader *loader) {
  const Elf64_Phdr *end = elf->segments + elf->header.e_phnum;
  cj_file_status status;
  int failure = cj_file_describe(elf->file, &status);
  if (failure) return failure;
  loader->size = 0;
  for (const Elf64_Phdr *each = elf->segments; each < end; each++) {
    // A loader needs no loader itself, and touching a page past the end of a file is a fault.
    if (each->p_type == PT_INTERP) return ENOEXEC;
    if (each->p_type != PT_LOAD) continue;
    if (each->p_filesz > each->p_memsz || each->p_offset + each->p_filesz > status.size)
      return ENOEXEC;
    if (each->p_vaddr + each->p_memsz > loader->size) loader->size = each->p_vaddr + each->p_memsz;
  }
  if (elf->header.e_type != ET_DYN || !elf->header.e_entry || !loader->size) return ENOEXEC;
  loader->start = cj_pages_reserve(loader->size);
  if (!loader->start) return ENOMEM;
  loader->entry = (uintptr_t)loader->start + elf->header.e_entry;
  // Other programs take the loader's name too, and must never run here: Alpine's would start the
  // host again. Only glibc's has this symbol version.
  static const char mark[] = "GLIBC_PRIVATE";
  bool is_glibc = false;
  for (const Elf64_Phdr *each = elf->segments; !failure && each < end; each++)
    if (each->p_type == PT_LOAD && !(failure = map_segment(elf, each, loader->start)) && !is_glibc)
      is_glibc = memmem(loader->start + each->p_vaddr, each->p_filesz, mark, sizeof mark);
  if (!failure && !is_glibc) failure = ENOEXEC;
  if (failure) cj_pages_free(loader->start, loader->size);
  return failure;
}

int cj_loader_map(const char *path, cj_loader *loader) {
  elf_file elf;
  int failure = open_elf(path, &elf);
  if (!failure) failure = map_segments(&elf, loader);
  cj_file_close(elf.file);
  return failure;
}
