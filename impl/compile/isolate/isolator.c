// The host's side of a compile in another process.
#include "compile/isolate/isolator.h"

#include "base/error.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "compile/isolate/channel.h"
#include "program/program.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_DESC_SIZE = offsetof(cudajit_isolator_desc, memory_bytes) + sizeof(uint64_t),
  DEFAULT_MILLISECONDS = 60000,
  DEFAULT_MIB = 4096,
  MOST_IDLE = 16
};

struct cudajit_isolator {
  cudajit_isolator_desc limits;
  cj_lock lock;
  cj_helper helper;
  // The process that owns the idle workers. The child of a fork must leave them alone.
  int owner;
  size_t idle_count;
  cj_worker_process idle[MOST_IDLE];
};

static cudajit_error *cannot_start(int failure) {
  return cj_error(failure == ENOMEM || failure == EAGAIN ? CUDAJIT_ERROR_OUT_OF_MEMORY
                                                         : CUDAJIT_ERROR_UNSUPPORTED,
                  "cannot start a process for the compiler: %s", strerror(failure));
}

static int start_helper(cudajit_isolator *isolator) {
  const cj_worker_program program = cj_own_worker(isolator->limits.memory_bytes);
  return cj_helper_start(&program, &isolator->helper);
}

cudajit_error *cudajit_isolator_create(const cudajit_isolator_desc *desc,
                                       cudajit_isolator **isolator) {
  CJ_RESULT(isolator);
  cudajit_isolator_desc limits = {0};
  if (desc)
    CJ_TRY(
        cj_read_descriptor("cudajit_isolator_desc", desc, FIRST_DESC_SIZE, &limits, sizeof limits));
  if (!limits.milliseconds) limits.milliseconds = DEFAULT_MILLISECONDS;
  if (!limits.memory_bytes) limits.memory_bytes = (uint64_t)DEFAULT_MIB << 20;
  const char *lacking = cj_workers_lack();
  if (lacking) return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "an isolator needs %s", lacking);
  cudajit_isolator *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  made->limits = limits;
  made->owner = cj_process_id();
  int failure = start_helper(made);
  if (failure) free(made);
  else *isolator = made;
  return failure ? cannot_start(failure) : NULL;
}

static void take_lock(cudajit_isolator *isolator) {
  // After a fork in the middle of a change, a handle may be the number of one of the host's files.
  if (cj_lock_take(&isolator->lock)) {
    isolator->idle_count = 0;
    isolator->helper.control = CJ_NO_FILE;
  }
  if (isolator->owner == cj_process_id()) return;
  while (isolator->idle_count) cj_worker_leave(isolator->idle[--isolator->idle_count]);
  isolator->owner = cj_process_id();
  isolator->helper.process = 0;
}

static int hire(cudajit_isolator *isolator, cj_worker_process *worker) {
  take_lock(isolator);
  bool found = false;
  while (!found && isolator->idle_count) {
    *worker = isolator->idle[--isolator->idle_count];
    found = cj_worker_is_alive(*worker);
    if (!found) cj_worker_stop(*worker); // someone killed it
  }
  int failure = found ? 0 : cj_worker_start(&isolator->helper, worker);
  if (failure == EPIPE) {
    isolator->helper.process = 0; // its process id may have been reused by now
    cj_helper_end(&isolator->helper);
    failure = start_helper(isolator);
    if (!failure) failure = cj_worker_start(&isolator->helper, worker);
  }
  cj_lock_give(&isolator->lock);
  return failure;
}

static void keep_for_later(cudajit_isolator *isolator, cj_worker_process worker) {
  take_lock(isolator);
  bool has_room = isolator->idle_count < MOST_IDLE;
  if (has_room) isolator->idle[isolator->idle_count++] = worker;
  cj_lock_give(&isolator->lock);
  if (!has_room) cj_worker_stop(worker);
}

void cudajit_isolator_release(cudajit_isolator *isolator) {
  if (!isolator) return;
  take_lock(isolator);
  while (isolator->idle_count) cj_worker_stop(isolator->idle[--isolator->idle_count]);
  cj_helper_end(&isolator->helper);
  free(isolator);
}

static int send_order(const cj_channel *channel, const cj_attempt *attempt) {
  const cudajit_compile_desc *desc = attempt->desc;
  cj_message order = {CJ_COMPILE, {desc->option_count, desc->name_expression_count}, {0}};
  cj_message_add(&order, desc->source, desc->source_size);
  cj_message_add(&order, desc->name, strlen(desc->name));
  cj_message_add(&order, &attempt->target, sizeof attempt->target);
  for (size_t i = 0; i < desc->option_count; i++)
    cj_message_add(&order, desc->options[i], strlen(desc->options[i]));
  for (size_t i = 0; i < desc->name_expression_count; i++)
    cj_message_add(&order, desc->name_expressions[i], strlen(desc->name_expressions[i]));
  return cj_channel_send(channel, &order);
}

static int serve_file(const cj_channel *channel, cj_files *files, const cj_message *question) {
  const char *path = cj_message_take(question, &(size_t){0}, NULL);
  if (!path) return EPROTO;
  cj_bridge_file file = {.name = ""};
  int failure = cj_files_open(files, path, &file);
  if (files->out_of_memory) return ENOMEM;
  // The memory limit also covers the files that the host holds for this compile.
  if (files->bytes_held + (files->trail ? files->trail->size : 0) > channel->largest)
    return EMSGSIZE;
  cj_message answer = {
      CJ_FILE, {(uint64_t)failure, file.id, cj_files_is_on_disk(files, file.id)}, {0}};
  cj_message_add(&answer, file.name, strlen(file.name));
  cj_message_add(&answer, file.text, file.size);
  return cj_channel_send(channel, &answer);
}

static int await_result(const cj_channel *channel, const cj_attempt *attempt, cj_message *result) {
  cj_files files = cj_attempt_files(attempt);
  int failure = send_order(channel, attempt);
  while (!failure && !(failure = cj_channel_receive(channel, result)) &&
         result->kind != CJ_RESULT) {
    failure = serve_file(channel, &files, result);
    cj_buffer_free(&result->parts);
  }
  cj_files_forget(&files);
  return failure;
}

static cudajit_error *unpack(const cj_message *result, cudajit_program **program) {
  size_t offset = 0;
  size_t size = 0;
  const char *message = cj_message_take(result, &offset, NULL);
  const char *saved = cj_message_take(result, &offset, &size);
  if (!result->numbers[0] || !saved) return cudajit_program_restore(saved, size, program);
  if (result->numbers[0] != CUDAJIT_ERROR_COMPILE)
    return cj_error((cudajit_code)(result->numbers[0] & 0x7f), "%s", message);
  CJ_TRY(cj_format_verify(saved, size));
  cj_buffer copy = {0};
  cj_buffer_append(&copy, saved, size);
  cudajit_program *remains = NULL;
  CJ_TRY(cj_program_adopt(&copy, &remains));
  return cj_compile_error(remains);
}

static cudajit_error *explain(const cudajit_isolator_desc *limits, int failure, cj_worker_end end) {
  if (failure == ECANCELED) return cj_error(CUDAJIT_ERROR_CANCELLED, "the compile was cancelled");
  if (failure == ENOMEM) return cj_out_of_memory();
  if (failure == ETIMEDOUT)
    return cj_error(CUDAJIT_ERROR_LIMIT, "the compile took longer than its limit of %" PRIu64 " ms",
                    limits->milliseconds);
  if (failure == EMSGSIZE || end.how == CJ_WORKER_OUT_OF_MEMORY)
    return cj_error(CUDAJIT_ERROR_LIMIT,
                    "the compile needs more memory than its limit of %" PRIu64 " MiB",
                    limits->memory_bytes >> 20);
  if (end.how == CJ_WORKER_CRASHED)
    return cj_error(CUDAJIT_ERROR_CRASHED,
                    "the compiler crashed (%s); this is a bug in cudajit or in Clang", end.signal);
  if (end.how == CJ_WORKER_KILLED)
    return cj_error(CUDAJIT_ERROR_CRASHED, "the compiler's process was killed from outside; the "
                                           "machine may have run out of memory");
  return cj_error(CUDAJIT_ERROR_CANCELLED,
                  "the compiler's process was ended from outside (%s); compile again", end.signal);
}

cudajit_error *cj_compile_isolated(cj_attempt *attempt, cudajit_program **program) {
  cudajit_isolator *isolator = attempt->desc->isolator;
  cj_worker_process worker;
  int failure = hire(isolator, &worker);
  if (failure) return cannot_start(failure);
  const cj_channel channel = {worker.channel,
                              cj_seconds() + 1e-3 * (double)isolator->limits.milliseconds,
                              attempt->desc->cancel, isolator->limits.memory_bytes};
  cj_message result = {0};
  failure = await_result(&channel, attempt, &result);
  cudajit_error *error = failure ? explain(&isolator->limits, failure, cj_worker_stop(worker))
                                 : unpack(&result, program);
  attempt->saw_the_time = result.numbers[1];
  if (!failure && result.numbers[2]) cj_worker_stop(worker);
  else if (!failure) keep_for_later(isolator, worker);
  cj_buffer_free(&result.parts);
  return error;
}
