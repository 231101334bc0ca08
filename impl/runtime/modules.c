// Keeps the kernels and variables that each source file registers when the program starts, and
// loads a file's code onto a device when it is first used there.
#include "bundle.h"
#include "runtime.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef struct symbol symbol;

// The code of one source file.
typedef struct unit {
  struct unit *next;
  const char *bundle;                     // NULL if another compiler made the file
  const cudajit_translation *translation; // in place of a bundle
  uint64_t flags;
  symbol *symbols;
  cudajit_module *modules[CJ_RT_MOST_DEVICES];
} unit;

struct symbol {
  const void *on_host; // the function that launches a kernel, or the stand-in for a variable
  const char *name;
  bool is_kernel;
  const cudajit_translated_entry *entry;
  unit *unit;
  symbol *next; // of the same unit
  union {
    cj_rt_kernel kernel;
    struct {
      void *memory;
      size_t size;
    } variable;
  } on[CJ_RT_MOST_DEVICES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unit *units;
static void *tree; // of symbols, by `on_host`

static int by_address(const void *first, const void *second) {
  uintptr_t a = (uintptr_t)*(const void *const *)first;
  uintptr_t b = (uintptr_t)*(const void *const *)second;
  return (a > b) - (a < b);
}

static void forget(unit *owner, int number) {
  for (symbol *each = owner->symbols; each; each = each->next) {
    if (each->is_kernel) cudajit_module_release(each->on[number].kernel.copy);
    else cj_rt_forget_variable(each->on[number].variable.memory);
    memset(&each->on[number], 0, sizeof each->on[number]);
  }
  cudajit_module_release(owner->modules[number]);
  owner->modules[number] = NULL;
}

void cj_rt_unload_modules(cj_rt_device *device) {
  pthread_mutex_lock(&lock);
  for (unit *each = units; each; each = each->next) forget(each, device->number);
  pthread_mutex_unlock(&lock);
}

// ---- Loading. The caller holds the lock.

static bool is_for(const cudajit_program *program, const cj_rt_device *device) {
  return strncmp(cudajit_program_target(program), device->is_gpu ? "sm_" : "cpu", 3) == 0;
}

// Restores the programs that suit the kind of the device. There is at least one after a success.
static cudaError_t restore(const unit *owner, cj_rt_device *device, cudajit_program **programs,
                           size_t *count) {
  if (!owner->bundle)
    return cj_rt_fail(cudaErrorInvalidKernelImage,
                      "another compiler made this kernel; build it with cudajit cc");
  const char *reason = device->is_gpu ? "it was built with --check, which is for the CPU"
                                      : "it was built with --no-cpu";
  for (cj_bundle_entry entry = {0};
       *count < CJ_BUNDLE_MOST_ENTRIES && cj_bundle_next(owner->bundle, &entry);) {
    if (!cj_bundle_is_program(entry)) {
      if (!device->is_gpu) reason = entry.bytes;
      continue;
    }
    CJ_RT_TRY(
        cj_rt_check(device, cudajit_program_restore(entry.bytes, entry.size, &programs[*count])));
    if (is_for(programs[*count], device)) ++*count;
    else cudajit_program_release(programs[*count]);
  }
  if (*count) return cudaSuccess;
  cj_rt_fail(cudaErrorNoKernelImageForDevice, "the program has no code for %s: %s",
             device->info->id, reason);
  return cudaErrorNoKernelImageForDevice;
}

static cudaError_t load(unit *owner, cj_rt_device *device) {
  if (owner->modules[device->number]) return cudaSuccess;
  if (owner->translation)
    return cj_rt_load_translation(owner->translation, device, &owner->modules[device->number]);
  cudajit_program *programs[CJ_BUNDLE_MOST_ENTRIES];
  size_t count = 0;
  cudaError_t error = restore(owner, device, programs, &count);
  if (!error)
    error = cj_rt_check(device, cudajit_module_load_best(device->device, programs, count,
                                                         &owner->modules[device->number]));
  while (count) cudajit_program_release(programs[--count]);
  return error;
}

static cudajit_error *look_up(symbol *wanted, const char *name, cudajit_module *module,
                              int number) {
  if (!wanted->is_kernel)
    return cudajit_module_global(module, name, &wanted->on[number].variable.memory,
                                 &wanted->on[number].variable.size);
  cj_rt_kernel *kernel = &wanted->on[number].kernel;
  kernel->program = cudajit_module_program(module);
  const char *target = cudajit_program_target(kernel->program);
  kernel->arch = *target == 's' ? (int)strtol(target + strlen("sm_"), NULL, 10) : 0;
  if (wanted->entry) kernel->arch = wanted->unit->translation->arch;
  kernel->entry = wanted->entry;
  kernel->dynamic_shared_bytes = kernel->carveout = -1;
  return cudajit_module_kernel(module, name, &kernel->kernel);
}

// In relocatable code, the symbol of a static variable has a suffix that starts with a dollar sign.
static const char *linked_name(const symbol *wanted, const cudajit_program *part) {
  size_t length = strlen(wanted->name);
  const cudajit_global_info *global;
  for (size_t i = 0; !wanted->is_kernel && (global = cudajit_program_global(part, i)); i++)
    if (strncmp(global->symbol, wanted->name, length) == 0 && global->symbol[length] == '$')
      return global->symbol;
  return wanted->name;
}

// Each shared library may have a linked bundle of its own.
static cudaError_t find_in_linked(symbol *wanted, cj_rt_device *device,
                                  const cudajit_program *part) {
  for (unit *each = units; each; each = each->next) {
    if (!(each->flags & CJ_BUNDLE_LINKED)) continue;
    CJ_RT_TRY(load(each, device));
    cudajit_error *error =
        look_up(wanted, linked_name(wanted, part), each->modules[device->number], device->number);
    if (cudajit_error_code(error) != CUDAJIT_ERROR_NOT_FOUND) return cj_rt_check(device, error);
    cudajit_error_free(error);
  }
  return cj_rt_fail(cudaErrorSymbolNotFound,
                    "%s is relocatable code that was not linked; link with cudajit cc, or add the "
                    "object from cudajit cc -dlink",
                    wanted->name);
}

static cudaError_t find_on(symbol *wanted, cj_rt_device *device) {
  if (wanted->entry && !wanted->is_kernel) {
    wanted->on[device->number].variable.size = wanted->entry->size;
    return cj_rt_place_variable(wanted->entry, device, &wanted->on[device->number].variable.memory);
  }
  if (!(wanted->unit->flags & CJ_BUNDLE_PART)) {
    CJ_RT_TRY(load(wanted->unit, device));
    return cj_rt_check(device, look_up(wanted, wanted->name, wanted->unit->modules[device->number],
                                       device->number));
  }
  cudajit_program *parts[CJ_BUNDLE_MOST_ENTRIES] = {0};
  size_t count = 0;
  cudaError_t error = restore(wanted->unit, device, parts, &count);
  if (!error) error = find_in_linked(wanted, device, parts[0]);
  while (count) cudajit_program_release(parts[--count]);
  return error;
}

static symbol *registered(const void *on_host, bool is_kernel) {
  symbol *const *node = (symbol **)tfind((const void *)&on_host, &tree, by_address);
  return node && (*node)->is_kernel == is_kernel ? *node : NULL;
}

cudaError_t cj_rt_find_kernel(cj_rt_device *device, const void *function, cj_rt_kernel **kernel) {
  pthread_mutex_lock(&lock);
  symbol *found = registered(function, true);
  *kernel = found ? &found->on[device->number].kernel : NULL;
  cudaError_t error = !found              ? cudaErrorInvalidDeviceFunction
                      : (*kernel)->kernel ? cudaSuccess
                                          : find_on(found, device);
  pthread_mutex_unlock(&lock);
  if (!found) cj_rt_fail(error, "%p is no __global__ function", function);
  return error;
}

static cudaError_t find_variable(cj_rt_device *device, const void *on_host, cudaMemoryType type,
                                 char **memory, size_t *size) {
  pthread_mutex_lock(&lock);
  symbol *found = registered(on_host, false);
  cudaError_t error = found ? cudaSuccess : cudaErrorInvalidSymbol;
  bool is_new = found && !found->on[device->number].variable.memory;
  if (is_new) error = find_on(found, device);
  if (!error) {
    *memory = found->on[device->number].variable.memory;
    *size = found->on[device->number].variable.size;
    if (is_new && *size)
      error = cj_rt_add_memory((cj_rt_memory){*memory, *size, type, CJ_RT_VARIABLE, device, NULL});
  }
  pthread_mutex_unlock(&lock);
  if (!found) cj_rt_fail(error, "%p is no __device__ or __constant__ variable", on_host);
  return error;
}

cudaError_t cj_rt_find_symbol(cj_rt_device *device, const void *symbol, char **memory,
                              size_t *size) {
  // The host's code names a __managed__ variable by its real address.
  cj_rt_memory known = cj_rt_find_memory(symbol);
  if (known.type != cudaMemoryTypeManaged || known.origin != CJ_RT_VARIABLE ||
      known.start != symbol)
    return find_variable(device, symbol, cudaMemoryTypeDevice, memory, size);
  *memory = (char *)known.start;
  *size = known.size;
  return cudaSuccess;
}

// ---- What the compiler's code calls
// NOLINTBEGIN(misc-use-internal-linkage, bugprone-reserved-identifier)

// Without a device the host gets the stand-in, and its next call of the API fails.
void *__cudajit_managed(void *stand_in) {
  cj_rt_device *device = cj_rt_device_at(0);
  char *memory = NULL;
  return device && !find_variable(device, stand_in, cudaMemoryTypeManaged, &memory, &(size_t){0})
             ? memory
             : stand_in;
}

typedef struct {
  int magic, version;
  const char *bundle;
} wrapper;

static void add_unit(unit *made) {
  pthread_mutex_lock(&lock);
  made->next = units;
  units = made;
  pthread_mutex_unlock(&lock);
}

unit *__cudaRegisterFatBinary(const wrapper *code) {
  unit *made = calloc(1, sizeof *made);
  if (!made) return NULL;
  cj_bundle header;
  memcpy(&header, code->bundle, sizeof header);
  if (memcmp(header.magic, CJ_BUNDLE_MAGIC, sizeof header.magic) == 0)
    made->bundle = code->bundle, made->flags = header.flags;
  // A checked program has code only for the CPU.
  if (made->flags & CJ_BUNDLE_CHECKED) cj_rt_prefer("cpu"), cj_rt_report_faults();
  add_unit(made);
  return made;
}

void __cudaRegisterFatBinaryEnd(unit *owner) { (void)owner; }

void __cudajit_register_part(void (*register_symbols)(unit *), const wrapper *code) {
  unit *made = __cudaRegisterFatBinary(code);
  if (register_symbols) register_symbols(made);
}

// A template's kernel may be in several files, and the first one serves them all.
static void add_symbol(unit *owner, const void *on_host, const char *name, bool is_kernel,
                       const cudajit_translated_entry *entry) {
  symbol *made = owner ? calloc(1, sizeof *made) : NULL;
  if (!made) return;
  made->on_host = on_host;
  made->name = name;
  made->is_kernel = is_kernel;
  made->entry = entry;
  made->unit = owner;
  pthread_mutex_lock(&lock);
  made->next = owner->symbols;
  owner->symbols = made;
  tsearch(made, &tree, by_address);
  pthread_mutex_unlock(&lock);
}

// The compiler passes further arguments to these two, which we do not need.
void __cudaRegisterFunction(unit *owner, const void *stub, const char *name) {
  add_symbol(owner, stub, name, true, NULL);
}

void __cudaRegisterVar(unit *owner, const void *stand_in, const char *name) {
  add_symbol(owner, stand_in, name, false, NULL);
}

void cudaRegisterTranslation(const cudajit_translation *translation) {
  unit *made = calloc(1, sizeof *made);
  if (!made) return;
  made->translation = translation;
  cj_rt_prefer("any");
  cj_rt_translated_arch = translation->arch;
  add_unit(made);
  for (const cudajit_translated_entry *each = translation->entries; each->kind; each++)
    if (each->kind <= CUDAJIT_TRANSLATED_KERNEL)
      add_symbol(made, each->on_host, each->name, each->kind == CUDAJIT_TRANSLATED_KERNEL, each);
}

// This also runs when the program ends, by which time the driver may be gone. So the modules stay.
void __cudaUnregisterFatBinary(unit *owner) {
  if (!owner) return;
  pthread_mutex_lock(&lock);
  for (symbol *each = owner->symbols; each; each = each->next)
    if (registered(each->on_host, each->is_kernel) == each) tdelete(each, &tree, by_address);
  owner->bundle = NULL;
  owner->flags = 0;
  pthread_mutex_unlock(&lock);
}

// NOLINTEND(misc-use-internal-linkage, bugprone-reserved-identifier)
