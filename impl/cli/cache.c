// Implements `cudajit cache`, and sets up the cache and the isolator for the commands that compile.
#include "cli.h"

#include "base/os/platform.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static cudajit_cache_desc cache_desc = {.struct_size = sizeof cache_desc};
static cudajit_isolator_desc limits = {.struct_size = sizeof limits};
static bool isolates;

static bool take_amount(char ***words, const char *name, double unit, uint64_t *amount) {
  const char *text;
  if (!take_value(words, name, &text)) return false;
  char *end;
  double scaled = strtod(text, &end) * unit;
  if (*end || !(scaled >= 1 && scaled < 0x1p62))
    fail(EXIT_USAGE, "%s takes a number above 0, not '%s'", name, text);
  *amount = (uint64_t)scaled;
  return true;
}

static bool take_cache_option(char ***words) {
  if (take_amount(words, "--cache-mib", 1 << 20, &cache_desc.max_bytes)) return true;
  if (!take_flag(words, "--shared-cache")) return false;
  cache_desc.flags = CUDAJIT_CACHE_SHARED;
  return true;
}

static void print_statistics(void) {
  cudajit_cache_stats stats = {.struct_size = sizeof stats};
  cudajit_error_free(cudajit_cache_statistics(command_cache(), &stats));
  fprintf(stderr,
          "cache: %" PRIu64 " hits, %" PRIu64 " misses (%" PRIu64 " outdated, %" PRIu64
          " damaged, %" PRIu64 " unavailable), %" PRIu64 " stored, %" PRIu64 " not stored, %" PRIu64
          " evicted%s%s\n",
          stats.hits, stats.misses, stats.outdated, stats.damaged, stats.unavailable, stats.stores,
          stats.failed_stores, stats.evictions, stats.last_errno ? "; " : "",
          stats.last_errno ? strerror((int)stats.last_errno) : "");
}

bool take_guest_option(char ***words) {
  if (take_flag(words, "--cache-stats")) return !atexit(print_statistics);
  bool taken = take_flag(words, "--isolate") ||
               take_amount(words, "--max-seconds", 1000, &limits.milliseconds) ||
               take_amount(words, "--max-mib", 1 << 20, &limits.memory_bytes);
  isolates |= taken;
  return taken || take_cache_option(words);
}

cudajit_cache *command_cache(void) {
  static cudajit_cache *cache;
  static bool tried;
  cudajit_error *error = tried ? NULL : cudajit_cache_open(&cache_desc, &cache);
  tried = true;
  if (error)
    fprintf(stderr, "cudajit: not caching: %s (--shared-cache)\n", cudajit_error_message(error));
  cudajit_error_free(error);
  return cache;
}

cudajit_isolator *command_isolator(void) {
  static cudajit_isolator *isolator;
  if (isolates && !isolator) check(cudajit_isolator_create(&limits, &isolator));
  return isolator;
}

void run_cache(char **words) {
  bool trims = false;
  bool clears = false;
  while (*words)
    if (take_flag(&words, "trim")) trims = true;
    else if (take_flag(&words, "clear")) clears = true;
    else if (!take_flag(&words, "show") && !take_cache_option(&words)) unexpected(*words);
  cudajit_cache *cache;
  check(cudajit_cache_open(&cache_desc, &cache));
  uint64_t limit = cache_desc.max_bytes ? cache_desc.max_bytes : CUDAJIT_CACHE_DEFAULT_BYTES;
  uint64_t entries;
  uint64_t bytes;
  check(cudajit_cache_trim(cache, clears ? 0 : trims ? limit : UINT64_MAX, &entries, &bytes));
  const char *folder = cudajit_cache_folder(cache);
  printf("folder   %s\nentries  %" PRIu64 "\nbytes    %" PRIu64 "\nlimit    %" PRIu64 "\n",
         *folder ? folder
                 : "none: CUDAJIT_CACHE is 0, or neither CUDAJIT_CACHE_DIR nor " CJ_HOME_VARIABLE
                   " is set",
         entries, bytes, limit);
  cudajit_cache_release(cache);
}
