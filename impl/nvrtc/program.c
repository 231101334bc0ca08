// Makes and destroys programs, and finds the program that a handle stands for.
//
// With a fallback, each of our programs has a twin in NVIDIA's library, and the host gets the
// twin's handle. That library's private entry can then take the handle without our help.
#include "dropin.h"

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static dropin_program *twins[1021];
// The lock is the id of the process that holds it, so the child of a fork finds it free. Each
// change to the table is a single store.
static _Atomic pid_t twins_holder;

static void lock_twins(void) {
  for (pid_t self = getpid(); atomic_exchange(&twins_holder, self) == self;) usleep(20);
}

static void unlock_twins(void) { atomic_store(&twins_holder, 0); }

// Takes the lock, and returns the link that leads to the handle's program, or else to NULL.
static dropin_program **lock_link_to(nvrtcProgram handle) {
  lock_twins();
  dropin_program **link = &twins[(uintptr_t)handle % COUNT(twins)];
  while (*link && (*link)->handle != handle) link = &(*link)->next;
  return link;
}

dropin_program *dropin_find(nvrtcProgram handle) {
  if (!dropin_has_fallback()) return (dropin_program *)handle;
  dropin_program *program = *lock_link_to(handle);
  unlock_twins();
  return program;
}

bool dropin_add_string(dropin_strings *strings, const char *text) {
  char **grown = (char **)realloc((void *)strings->items, (strings->count + 1) * sizeof *grown);
  if (!grown) return false;
  strings->items = grown;
  grown[strings->count] = strdup(text);
  if (!grown[strings->count]) return false;
  strings->count++;
  return true;
}

static void free_strings(dropin_strings *strings) {
  for (size_t i = 0; i < strings->count; i++) free(strings->items[i]);
  free((void *)strings->items);
  *strings = (dropin_strings){0};
}

void dropin_forget_result(dropin_program *program) {
  free_strings(&program->options);
  cudajit_program_release(program->compiled);
  free(program->log);
  free(program->ptx);
  free(program->cubin);
  program->request = (dropin_request){0};
  program->compiled = NULL;
  program->log = program->ptx = program->cubin = NULL;
  program->cubin_size = 0;
  program->attempted = program->cubin_is_nvidias = false;
}

static void free_program(dropin_program *program) {
  if (!program) return;
  dropin_forget_result(program);
  for (size_t i = 0; i < program->header_count; i++) {
    free((char *)program->headers[i].name);
    free((char *)program->headers[i].text);
  }
  free(program->headers);
  free_strings(&program->expressions);
  free(program->source);
  free(program->name);
  free(program);
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  NEED_PROGRAM(program && *program);
  if (dropin_has_fallback()) {
    dropin_program **link = lock_link_to(*program);
    dropin_program *own = *link;
    if (own) *link = own->next;
    unlock_twins();
    free_program(own);
    return FALLBACK(nvrtcDestroyProgram)(program);
  }
  free_program(dropin_find(*program));
  *program = NULL;
  return NVRTC_SUCCESS;
}

static dropin_program *copy_input(const char *source, const char *name, int header_count,
                                  const char *const *texts, const char *const *names) {
  dropin_program *made = calloc(1, sizeof *made);
  if (!made) return NULL;
  made->source = strdup(source);
  made->name = strdup(name && *name ? name : "default_program");
  made->headers = calloc((size_t)header_count + 1, sizeof *made->headers);
  bool whole = made->source && made->name && made->headers;
  for (int i = 0; whole && i < header_count; i++) {
    cudajit_header *header = &made->headers[made->header_count++];
    *header = (cudajit_header){strdup(names[i]), strdup(texts[i]), 0};
    whole = header->name && header->text;
  }
  if (whole) return made;
  free_program(made);
  return NULL;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *texts,
                               const char *const *names) {
  NEED_PROGRAM(program);
  NEED(source && header_count >= 0 && (!header_count || (texts && names)));
  for (int i = 0; i < header_count; i++) NEED(texts[i] && names[i]);
  *program = NULL;
  dropin_program *made = copy_input(source, name, header_count, texts, names);
  if (!made) return NVRTC_ERROR_OUT_OF_MEMORY;
  if (!dropin_has_fallback()) {
    *program = made->handle = (nvrtcProgram)made;
    return NVRTC_SUCCESS;
  }
  nvrtcResult result =
      FALLBACK(nvrtcCreateProgram)(&made->handle, source, name, header_count, texts, names);
  if (result) {
    free_program(made);
    return result;
  }
  *program = made->handle;
  *lock_link_to(made->handle) = made;
  unlock_twins();
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  NEED_PROGRAM(program);
  NEED(expression);
  dropin_program *own = dropin_find(program);
  if (own && own->attempted) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  nvrtcResult (*theirs)(nvrtcProgram, const char *) = FALLBACK(nvrtcAddNameExpression);
  nvrtcResult result = theirs ? theirs(program, expression) : NVRTC_SUCCESS;
  if (result || !own) return result;
  return dropin_add_string(&own->expressions, expression) ? NVRTC_SUCCESS
                                                          : NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload) {
  NEED_PROGRAM(program);
  NEED(callback);
  dropin_program *own = dropin_find(program);
  if (own) {
    own->callback = callback;
    own->payload = payload;
  }
  HAND_ON(nvrtcSetFlowCallback, program, callback, payload);
  return NVRTC_SUCCESS;
}
