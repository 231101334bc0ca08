// Loading libraries. A name without a folder is looked for only in the system's folder, so that a
// file in the working folder cannot take the driver's place.
#ifndef CJ_DLFCN_H
#define CJ_DLFCN_H

enum { RTLD_LAZY, RTLD_NOW = 0, RTLD_LOCAL = 0 };

typedef struct {
  const char *dli_fname; // lasts until this thread's second next call
  void *dli_fbase;
} Dl_info;

void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *symbol);
const char *dlerror(void);
int dladdr(const void *address, Dl_info *info);

#endif
