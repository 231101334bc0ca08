// The stub is the dynamic program that the system's loader believes it is starting. It has no file
// and no code, but only the tables that make the loader load glibc and fill in cj_glibc. All its
// addresses are absolute, so its symbols can be any variables and functions of the host.
#include "base/os/linux/foreign/internal.h"
#include "base/os/linux/foreign/machine.h"

#include <string.h>
#include <unistd.h>

cj_foreign_libc cj_glibc;

enum { MOST_SYMBOLS = 16, SEGMENTS = 5 };

static struct {
  Elf64_Phdr segments[SEGMENTS];
  Elf64_Dyn dynamic[16];
  Elf64_Sym symbols[MOST_SYMBOLS];
  Elf64_Rela relocations[MOST_SYMBOLS];
  struct {
    Elf64_Word bucket_count, symbol_count, bucket, chain[MOST_SYMBOLS];
  } hash;
  char strings[256];
  size_t string_size, relocation_count;
} stub;

// Only one malloc may move the process's break. With this as its break, the foreign one finds that
// sbrk fails, and uses mmap.
static uintptr_t no_break = UINTPTR_MAX;

// A foreign signal handler would run on the host's threads and write into their storage, so the
// foreign libraries may install none. SIGFPE is the exception: it is raised on the thread that
// divides by zero, and OpenCL platforms for CPUs catch it in their own threads.
static int set_action(int number, const uintptr_t *action, void *old_action) {
  bool has_handler = action && *action > (uintptr_t)SIG_IGN;
  return cj_glibc.sigaction(number, has_handler && number != SIGFPE ? NULL : action, old_action);
}

static Elf64_Word add_string(const char *text) {
  size_t start = stub.string_size;
  stub.string_size += strlen(text) + 1;
  memcpy(stub.strings + start, text, stub.string_size - start);
  return (Elf64_Word)start;
}

static Elf64_Sym *add_symbol(const char *name) {
  Elf64_Sym *symbol = &stub.symbols[stub.hash.symbol_count++];
  *symbol = (Elf64_Sym){add_string(name), .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE)};
  return symbol;
}

static void import_symbol(const char *name, void *pointer) {
  stub.relocations[stub.relocation_count++] = (Elf64_Rela){
      (uintptr_t)pointer, ELF64_R_INFO(stub.hash.symbol_count, CJ_ADDRESS_RELOCATION), 0};
  add_symbol(name);
}

// A program's symbols take the place of the libraries' symbols of the same name.
static void export_symbol(const char *name, uintptr_t address) {
  stub.hash.chain[stub.hash.symbol_count] = stub.hash.bucket;
  stub.hash.bucket = stub.hash.symbol_count;
  Elf64_Sym *symbol = add_symbol(name);
  symbol->st_shndx = SHN_ABS;
  symbol->st_value = address;
}

// The loader maps none of these. An old one takes all memory for the code of a program that marks
// nothing as executable, and then refuses dlopen.
static Elf64_Phdr segment(Elf64_Word type, const void *start, size_t size) {
  return (Elf64_Phdr){.p_type = type,
                      .p_flags = PF_R | PF_W | (type == PT_LOAD ? PF_X : 0),
                      .p_vaddr = (uintptr_t)start,
                      .p_filesz = size,
                      .p_memsz = size,
                      .p_align = 8};
}

const Elf64_Phdr *cj_stub_make(const char *loader_path, size_t *header_count) {
  memset(&stub, 0, sizeof stub);
  stub.hash.bucket_count = stub.hash.symbol_count = 1;
  stub.string_size = 1;
  import_symbol("dlopen", (void *)&cj_glibc.dlopen);
  import_symbol("dlsym", (void *)&cj_glibc.dlsym);
  import_symbol("dlerror", (void *)&cj_glibc.dlerror);
  import_symbol("pthread_create", (void *)&cj_glibc.pthread_create);
  import_symbol("pthread_detach", (void *)&cj_glibc.pthread_detach);
  import_symbol("fopencookie", (void *)&cj_glibc.fopencookie);
  import_symbol("setbuf", (void *)&cj_glibc.setbuf);
  import_symbol("stdout", (void *)&cj_glibc.standard_output);
  import_symbol("__sigaction", (void *)&cj_glibc.sigaction);
  export_symbol("sigaction", (uintptr_t)set_action);
  export_symbol("__curbrk", (uintptr_t)&no_break);
  // Both C libraries share one environment, so the driver sees what the host sets later.
  export_symbol("environ", (uintptr_t)&environ);
  export_symbol("__environ", (uintptr_t)&environ);

  const Elf64_Dyn dynamic[] = {
      // Before glibc 2.34, the C library came in parts.
      {DT_NEEDED, {add_string("libpthread.so.0")}},
      {DT_NEEDED, {add_string("libdl.so.2")}},
      {DT_NEEDED, {add_string("libc.so.6")}},
      // NixOS keeps its drivers here, where its loader does not look by itself.
      {DT_RUNPATH, {add_string("/run/opengl-driver/lib")}},
      {DT_STRTAB, {(uintptr_t)stub.strings}},
      {DT_STRSZ, {sizeof stub.strings}},
      {DT_SYMTAB, {(uintptr_t)stub.symbols}},
      {DT_SYMENT, {sizeof *stub.symbols}},
      {DT_HASH, {(uintptr_t)&stub.hash}},
      {DT_RELA, {(uintptr_t)stub.relocations}},
      {DT_RELASZ, {stub.relocation_count * sizeof *stub.relocations}},
      {DT_RELAENT, {sizeof *stub.relocations}}};
  memcpy(stub.dynamic, dynamic, sizeof dynamic);

  const Elf64_Phdr segments[SEGMENTS] = {segment(PT_PHDR, stub.segments, sizeof stub.segments),
                                         segment(PT_INTERP, loader_path, strlen(loader_path) + 1),
                                         segment(PT_LOAD, &stub, sizeof stub),
                                         segment(PT_DYNAMIC, stub.dynamic, sizeof stub.dynamic),
                                         segment(PT_GNU_STACK, NULL, 0)};
  memcpy(stub.segments, segments, sizeof segments);
  *header_count = SEGMENTS;
  return stub.segments;
}
