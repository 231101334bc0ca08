// Taking a path apart without looking at the disk.
#ifndef CJ_OS_PATH_TEXT_H
#define CJ_OS_PATH_TEXT_H

#include "platform.h"

#include <stdbool.h>
#include <string.h>

static inline bool cj_is_separator(char character) {
  return character && strchr(CJ_SEPARATORS, character);
}

// The length of a path up to and including its last separator, or 0 if it has none.
static inline size_t cj_folder_length(const char *path) {
  size_t length = strlen(path);
  while (length && !cj_is_separator(path[length - 1])) length--;
  return length;
}

#endif
