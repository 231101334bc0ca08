// Loads the NVRTC that CUDAJIT_NVRTC_FALLBACK names, and passes its private entry on. Only the
// shared libraries have a fallback, because a static program cannot call dlopen.
#include "dropin.h"

#ifndef CUDAJIT_NVRTC_SHARED

cudajit_function dropin_fallback_function(const char *name) {
  (void)name;
  return NULL;
}

bool dropin_has_fallback(void) { return false; }

const char *dropin_fallback_remedy(void) {
  return "link with cudajit's libnvrtc.so instead of its archive, and set CUDAJIT_NVRTC_FALLBACK "
         "to "
         "the path of NVIDIA's libnvrtc";
}

bool dropin_refused_private_entry(void) { return false; }

#else

#include "../base/os/forwarding.h"
#include "../base/os/path_text.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void *library;
static char remedy[1024] = "set CUDAJIT_NVRTC_FALLBACK to the path of NVIDIA's libnvrtc";

static cudajit_function function_in(void *handle, const char *name) {
  void *address = dlsym(handle, name);
  cudajit_function function;
  memcpy((void *)&function, (const void *)&address, sizeof function);
  return function;
}

// Returns NULL if the library is an NVRTC other than this one. The other files call the functions
// of this list without a check.
static const char *find_fault(void *handle, Dl_info *file) {
  static const char *const needed[] = {
      "nvrtcVersion",  "nvrtcCreateProgram", "nvrtcDestroyProgram",    "nvrtcCompileProgram",
      "nvrtcGetCUBIN", "nvrtcGetCUBINSize",  "nvrtcGetProgramLogSize", "nvrtcGetProgramLog"};
  for (size_t i = 0; i < COUNT(needed); i++)
    if (!dlsym(handle, needed[i])) return "it lacks NVRTC's functions";
  Dl_info own;
  if (!dladdr(dlsym(handle, "nvrtcVersion"), file) || !dladdr(remedy, &own) ||
      file->dli_fbase == own.dli_fbase)
    return "it is cudajit's own library";
  return NULL;
}

// NVRTC loads a second library by its bare name. NVIDIA's folder is often not on the library path
// when ours is, so we load that library first.
static void load_builtins(const char *path) {
  int major = 0;
  int minor = 0;
  ((nvrtcResult (*)(int *, int *))function_in(library, "nvrtcVersion"))(&major, &minor);
  char builtins[4096];
  snprintf(builtins, sizeof builtins, "%.*s" CJ_NVRTC_BUILTINS, (int)cj_folder_length(path), path,
           major, minor);
  if (!dlopen(builtins, RTLD_LAZY | RTLD_LOCAL)) dlerror();
}

static void load(void) {
  const char *path = secure_getenv("CUDAJIT_NVRTC_FALLBACK");
  if (!path || !*path) return;
  void *handle = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  Dl_info file = {.dli_fname = path};
  const char *fault = handle ? find_fault(handle, &file) : dlerror();
  if (!handle || fault) {
    snprintf(
        remedy, sizeof remedy,
        "CUDAJIT_NVRTC_FALLBACK must be the path of NVIDIA's libnvrtc, and %s is of no use: %s",
        path, fault ? fault : "it cannot be loaded");
    return;
  }
  library = handle;
  load_builtins(file.dli_fname);
}

// The variable is read once, because the handles that the host holds depend on it.
bool dropin_has_fallback(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load);
  return library;
}

cudajit_function dropin_fallback_function(const char *name) {
  return dropin_has_fallback() ? function_in(library, name) : NULL;
}

const char *dropin_fallback_remedy(void) {
  return dropin_has_fallback() ? "the library in CUDAJIT_NVRTC_FALLBACK lacks it too" : remedy;
}

// ---- The private entry, which cuDNN calls

static _Thread_local bool refused;

static nvrtcResult refuse_private_entry(void) {
  refused = true;
  return NVRTC_ERROR_INTERNAL_ERROR;
}

bool dropin_refused_private_entry(void) {
  bool answer = refused;
  refused = false;
  return answer;
}

// Only the assembly below calls this.
// NOLINTNEXTLINE(misc-use-internal-linkage)
__attribute__((used, visibility("hidden"))) cudajit_function dropin_private_entry(void);
cudajit_function dropin_private_entry(void) {
  cudajit_function theirs = dropin_fallback_function("__nvrtcCPEx");
  return theirs ? theirs : (cudajit_function)refuse_private_entry;
}

// No document describes the entry's parameters, so we pass on whatever may be one.
__asm__(CJ_FORWARDING_FUNCTION("__nvrtcCPEx", "dropin_private_entry"));

#endif
