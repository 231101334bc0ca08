// The process that compiles.
#include "isolate/isolate.h"

#include "base/error.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

// Address space that a compile reserves and hardly touches: its stack, and its thread's heap.
static const uint64_t reserved = (uint64_t)160 << 20;

static cj_channel host = {.largest = UINT64_MAX};
static cj_message answer;

static uint64_t address_space(void) {
  char text[64] = "";
  int file = open("/proc/self/statm", O_RDONLY);
  if (file < 0 || read(file, text, sizeof text - 1) < 0) _exit(1);
  close(file);
  return strtoul(text, NULL, 10) * (size_t)getpagesize();
}

static int ask_for_file(const char *path, cj_bridge_file *file, bool *on_disk) {
  cj_message question = {.kind = CJ_OPEN};
  cj_message_add(&question, path, strlen(path));
  cj_buffer_free(&answer.parts);
  if (cj_channel_send(&host, &question) || cj_channel_receive(&host, &answer)) _exit(ENOMEM);
  size_t offset = 0;
  file->name = cj_message_take(&answer, &offset, NULL);
  file->text = cj_message_take(&answer, &offset, &file->size);
  file->id = answer.numbers[1];
  *on_disk = answer.numbers[2];
  return (int)answer.numbers[0];
}

static cudajit_error *compile(const cj_message *order, cj_attempt *attempt,
                              cudajit_program **program) {
  size_t offset = 0;
  size_t count = order->numbers[0] + order->numbers[1];
  const char **words = (const char **)calloc(count + 1, sizeof *words);
  if (!words) _exit(ENOMEM);
  cudajit_compile_desc desc = {.options = words,
                               .option_count = order->numbers[0],
                               .name_expressions = words + order->numbers[0],
                               .name_expression_count = order->numbers[1]};
  desc.source = cj_message_take(order, &offset, &desc.source_size);
  desc.name = cj_message_take(order, &offset, NULL);
  memcpy(&attempt->target, cj_message_take(order, &offset, NULL), sizeof attempt->target);
  for (size_t i = 0; i < count; i++) words[i] = cj_message_take(order, &offset, NULL);
  attempt->desc = &desc;
  cudajit_error *error = cj_options_parse(desc.options, desc.option_count, &attempt->options);
  if (!error) error = cj_attempt_prepare(attempt);
  if (!error) error = cj_compile_afresh(attempt, program);
  cj_attempt_free(attempt);
  free((void *)words);
  return error;
}

void cj_worker_serve(int socket, uint64_t memory_bytes) {
  host.socket = socket;
  // Should the machine run out first, this is the process to kill.
  int score = open("/proc/self/oom_score_adj", O_WRONLY);
  if (score >= 0) cj_write_all(score, "1000", 4), close(score);
  const uint64_t idle = address_space() + reserved;
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit)) _exit(1);
  if (limit.rlim_cur > idle && limit.rlim_cur - idle > memory_bytes)
    limit.rlim_cur = idle + memory_bytes;
  if (setrlimit(RLIMIT_AS, &limit)) _exit(1);

  for (cj_message order;;) {
    if (cj_channel_receive(&host, &order)) _exit(ENOMEM);
    cj_attempt attempt = {.ask_for_file = ask_for_file};
    cudajit_program *program = NULL;
    cudajit_error *error = compile(&order, &attempt, &program);
    cj_buffer_free(&order.parts);
    cj_buffer_free(&answer.parts);
    if (cudajit_error_code(error) == CUDAJIT_ERROR_OUT_OF_MEMORY) _exit(ENOMEM);
    bool worn_out = address_space() > idle + memory_bytes / 8;
    cj_message result = {
        CJ_RESULT, {cudajit_error_code(error), attempt.saw_the_time, worn_out}, {0}};
    size_t size = 0;
    const void *saved = cudajit_program_save(error ? error->owner : program, &size);
    cj_message_add(&result, cudajit_error_message(error), strlen(cudajit_error_message(error)));
    cj_message_add(&result, saved, size);
    cudajit_error_free(error);
    cudajit_program_release(program);
    if (cj_channel_send(&host, &result)) _exit(ENOMEM);
  }
}
