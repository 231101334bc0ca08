// The worker's side of a compile in another process.
#include "compile/attempt.h"
#include "compile/isolate/channel.h"
#include "compile/shelf.h"
#include "program/program.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static cj_channel host = {.largest = UINT64_MAX};
static cj_message answer;

static int ask_for_file(const char *path, cj_bridge_file *file, bool *on_disk) {
  cj_message question = {.kind = CJ_OPEN};
  cj_message_add(&question, path, strlen(path));
  cj_buffer_free(&answer.parts);
  int failure = cj_channel_send(&host, &question);
  if (failure || (failure = cj_channel_receive(&host, &answer))) cj_worker_exit(failure);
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
  if (!words) cj_worker_exit(ENOMEM);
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
  if (!error) error = cj_compile_in_process(attempt, program);
  cj_attempt_free(attempt);
  free((void *)words);
  return error;
}

static int serve(cj_handle socket, uint64_t memory_bytes) {
  host.socket = socket;
  for (cj_message order;;) {
    int failure = cj_channel_receive(&host, &order);
    if (failure) return failure;
    cj_attempt attempt = {.ask_for_file = ask_for_file};
    cudajit_program *program = NULL;
    cudajit_error *error = compile(&order, &attempt, &program);
    cj_buffer_free(&order.parts);
    cj_buffer_free(&answer.parts);
    if (cudajit_error_code(error) == CUDAJIT_ERROR_OUT_OF_MEMORY) return ENOMEM;
    bool worn_out = cj_worker_growth() > memory_bytes / 8;
    cj_message result = {
        CJ_RESULT, {cudajit_error_code(error), attempt.saw_the_time, worn_out}, {0}};
    size_t size = 0;
    const void *saved = cudajit_program_save(error ? cj_error_findings(error) : program, &size);
    cj_message_add(&result, cudajit_error_message(error), strlen(cudajit_error_message(error)));
    cj_message_add(&result, saved, size);
    cudajit_error_free(error);
    cudajit_program_release(program);
    if ((failure = cj_channel_send(&host, &result))) return failure;
  }
}

static void reset(void) {
  cj_bridge_forget();
  cj_shelf_forget_all();
}

cj_worker_program cj_own_worker(uint64_t memory_bytes) {
  return (cj_worker_program){reset, serve, memory_bytes};
}
