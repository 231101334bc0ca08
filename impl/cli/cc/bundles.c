// Packs device code into bundles, and links the relocatable bundles of a program.
#include "cli/cc/cc.h"
#include "runtime/bundle.h"

#include <stdlib.h>

contents make_bundle(const device_code *codes, size_t count, uint64_t flags) {
  contents bundle;
  FILE *stream = start_text(&bundle);
  cj_bundle header = {.flags = flags};
  fwrite(&header, sizeof header, 1, stream);
  for (size_t i = 0; i < count; i++) {
    size_t size = codes[i].program ? 0 : strlen(codes[i].reason) + 1;
    const void *bytes =
        codes[i].program ? cudajit_program_save(codes[i].program, &size) : codes[i].reason;
    fwrite(&(uint64_t){size}, sizeof(uint64_t), 1, stream);
    fwrite(bytes, 1, size, stream);
  }
  if (ferror(stream) || fclose(stream)) fail(EXIT_FAULT, "out of memory");
  memcpy(header.magic, CJ_BUNDLE_MAGIC, sizeof header.magic);
  header.size = bundle.size;
  memcpy(bundle.bytes, &header, sizeof header);
  return bundle;
}

// The parts that have been found for one GPU, or for the CPU.
typedef struct {
  char *target;
  cudajit_program **parts;
  size_t count;
} group;

typedef struct {
  group groups[CJ_BUNDLE_MOST_ENTRIES];
  size_t group_count, bundle_count;
  bool is_linked;
  uint64_t flags;
  const char *reason; // why one of the parts has no code for the CPU
} findings;

static void add_part(findings *found, cudajit_program *part) {
  const char *target = cudajit_program_target(part);
  char *name = text_of("%.*s", (int)strcspn(target, "+"), target);
  size_t i = 0;
  while (i < found->group_count && strcmp(found->groups[i].target, name) != 0) i++;
  if (i == CJ_BUNDLE_MOST_ENTRIES) fail(EXIT_FAULT, "the objects are for too many GPUs");
  group *own = &found->groups[i];
  if (i == found->group_count) found->group_count++, own->target = name;
  else free(name);
  cudajit_program **parts =
      (cudajit_program **)realloc((void *)own->parts, (own->count + 1) * sizeof *parts);
  if (!parts) fail(EXIT_FAULT, "out of memory");
  own->parts = parts;
  parts[own->count++] = part;
}

// A bundle lies in one piece in an object, an archive or a program, so we can search for its magic.
static void search(const char *path, findings *found) {
  const contents file = map_file(path);
  const char *at = file.bytes;
  const char *end = at + file.size;
  cj_bundle header;
  for (; (at = memmem(at, (size_t)(end - at), CJ_BUNDLE_MAGIC, sizeof header.magic)); at++) {
    if ((size_t)(end - at) < sizeof header) break;
    memcpy(&header, at, sizeof header);
    uint64_t kind = header.flags & ~(uint64_t)CJ_BUNDLE_CHECKED;
    if (header.size <= sizeof header || header.size > (size_t)(end - at)) continue;
    found->is_linked |= kind == CJ_BUNDLE_LINKED;
    if (kind != CJ_BUNDLE_PART) continue;
    found->bundle_count++;
    found->flags |= header.flags & CJ_BUNDLE_CHECKED;
    for (cj_bundle_entry entry = {0}; cj_bundle_next(at, &entry);) {
      cudajit_program *part = NULL;
      if (cj_bundle_is_program(entry))
        check(cudajit_program_restore(entry.bytes, entry.size, &part));
      if (part) add_part(found, part);
      else found->reason = text_of("%.*s", (int)entry.size, entry.bytes);
    }
  }
}

contents link_device_code(const words *paths) {
  static findings found; // the command ends soon after, so nothing is freed
  found = (findings){0};
  for (size_t i = 0; i < paths->count; i++) search(paths->items[i], &found);
  if (!found.bundle_count || found.is_linked) return (contents){0};
  device_code codes[CJ_BUNDLE_MOST_ENTRIES + 1] = {{0}};
  size_t count = 0;
  bool has_gpu = false;
  for (const group *each = found.groups; each < found.groups + found.group_count; each++) {
    if (each->count < found.bundle_count) continue;
    bool is_gpu = starts_with(each->target, "sm_");
    cudajit_error *error = cudajit_link(each->parts, each->count, &codes[count].program);
    if (is_gpu || found.flags) check(error);
    if (error) found.reason = cudajit_error_message(error);
    else count++;
    has_gpu |= is_gpu;
  }
  if (found.flags ? !count : !has_gpu)
    fail(EXIT_FAULT, "the relocatable objects have no target in common; give them all the same "
                     "-arch and --check");
  if (found.reason) codes[count++].reason = found.reason;
  return make_bundle(codes, count, CJ_BUNDLE_LINKED | found.flags);
}
