// Implements `cudajit tune`.
#include "kernel_arguments.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  request source;
  cudajit_tune_desc desc;
  const char **parameters, **constraints, **expected;
  size_t expected_count;
  cudajit_tune_global *globals;
  const char *device, *chart;
  double tolerance;
  bool lists_all;
} settings;

static void add_global(settings *given, const char *setting) {
  size_t length = strcspn(setting, "=");
  if (!setting[length]) fail(EXIT_USAGE, "--global takes NAME=FILE.npy, not '%s'", setting);
  npy_array array = read_array(setting + length + 1);
  given->globals[given->desc.global_count++] = (cudajit_tune_global){
      memcpy(allocate(length + 1, 1), setting, length), array.data, array.size};
}

static bool take_number_option(char ***words, settings *given) {
  const char *value;
  uint32_t counts[3] = {0};
  if (take_value(words, "--size", &value)) {
    parse_counts("--size", value, counts, 3);
    for (int axis = 0; axis < 3; axis++) given->desc.size[axis] = counts[axis];
  } else if (take_value(words, "--trials", &value)) {
    if (strcmp(value, "all") == 0) counts[0] = UINT32_MAX;
    else parse_counts("--trials", value, counts, 1);
    if (!(given->desc.max_trials = counts[0])) fail(EXIT_USAGE, "--trials takes at least 1");
  } else if (take_value(words, "--tolerance", &value)) {
    char *end;
    given->tolerance = strtod(value, &end);
    if (*end || !(given->tolerance > 0))
      fail(EXIT_USAGE, "--tolerance takes a number above 0, not '%s'", value);
  } else {
    return false;
  }
  return true;
}

static void take_word(char ***words, settings *given) {
  cudajit_tune_desc *desc = &given->desc;
  const char *value;
  if (take_value(words, "--try", &value)) given->parameters[desc->parameter_count++] = value;
  else if (take_value(words, "--where", &value))
    given->constraints[desc->constraint_count++] = value;
  else if (take_value(words, "--expect", &value)) given->expected[given->expected_count++] = value;
  else if (take_value(words, "--global", &value)) add_global(given, value);
  else if (take_flag(words, "--list")) given->lists_all = true;
  else if (!take_value(words, "--block", &desc->block) &&
           !take_value(words, "--tile", &desc->tile) &&
           !take_value(words, "--shared", &desc->shared_bytes) &&
           !take_value(words, "--kernel", &desc->kernel) &&
           !take_value(words, "--problem", &desc->problem) &&
           !take_value(words, "--device", &given->device) &&
           !take_value(words, "--chart", &given->chart) && !take_number_option(words, given))
    take_compile_word(words, &given->source);
}

// The tuner converts a number to the type of its parameter, which we do not know yet.
static cudajit_arg prepare(cudajit_device *device, char *word, argument *made) {
  if (strstr(word, ".npy"))
    return prepare_array(device, word, made), cudajit_arg_pointer(made->memory);
  if (strcmp(word, "null") == 0) return cudajit_arg_pointer(NULL);
  cudajit_arg arg = cudajit_arg_i64(0);
  if (parse_number(word, &arg)) return arg;
  arg = cudajit_arg_f64(0);
  if (parse_number(word, &arg)) return arg;
  fail(EXIT_USAGE, "an argument cannot be '%s'; see cudajit --help", word);
}

static cudajit_format format_of(const npy_type *type) {
  static const cudajit_format formats[][4] = {
      {CUDAJIT_FORMAT_U8, CUDAJIT_FORMAT_U16, CUDAJIT_FORMAT_U32, CUDAJIT_FORMAT_U64},
      {CUDAJIT_FORMAT_I8, CUDAJIT_FORMAT_I16, CUDAJIT_FORMAT_I32, CUDAJIT_FORMAT_I64},
      {CUDAJIT_FORMAT_U8, CUDAJIT_FORMAT_F16, CUDAJIT_FORMAT_F32, CUDAJIT_FORMAT_F64}};
  size_t size = type->size / (type->kind == 'c' ? 2 : 1);
  return formats[strchr("fc", type->kind) ? 2 : type->kind == 'i'][__builtin_ctzll(size)];
}

static cudajit_tune_output describe_output(const settings *given, const argument *made) {
  cudajit_tune_output output = {made->memory, made->array.size, .tolerance = given->tolerance,
                                .format = format_of(made->array.type)};
  if (given->desc.output_count >= given->expected_count) return output;
  const char *path = given->expected[given->desc.output_count];
  npy_array expected = read_value(path, made->output, made->array.size);
  if (expected.type != made->array.type)
    fail(EXIT_FAULT, "%s holds %s, and %s is %s", path, expected.type->name, made->output,
         made->array.type->name);
  output.expected = expected.data;
  return output;
}

// A terminal shows one line that is rewritten. Failures stay, and a log gets only those.
static void show_progress(void *context, const cudajit_trial *trial, size_t done, size_t total) {
  double *best = context;
  bool is_terminal = isatty(STDERR_FILENO);
  if (is_terminal) fputs("\r\033[K", stderr);
  if (trial->outcome) fprintf(stderr, "skipped %s: %s\n", trial->settings, trial->message);
  else if (!(*best > 0) || trial->milliseconds < *best) *best = trial->milliseconds;
  if (is_terminal && done < total)
    fprintf(stderr, "%zu of %zu trials; the best takes %.4f ms", done, total, *best);
}

// The output files get the winner's results. The numbers need their real types for this launch.
static void launch_winner(cudajit_device *device, const cudajit_tuning *tuning, char **words,
                          cudajit_arg *args, argument *made) {
  const cudajit_kernel_info *info = cudajit_kernel_describe(tuning->kernel);
  size_t count = 0;
  for (; words[count]; count++) {
    if (count >= info->param_count || args[count].kind == CUDAJIT_KIND_POINTER) continue;
    const cudajit_param_info *param = info->params[count];
    args[count] = (cudajit_arg){.kind = param->kind, .size = (uint32_t)param->size};
    if (!parse_number(words[count], &args[count]))
      fail(EXIT_USAGE, "argument %zu (%s %s) cannot be '%s'", count + 1, param->type, param->name,
           words[count]);
  }
  for (size_t i = 0; i < count && i < info->param_count; i++)
    if (made[i].source) check_element(info->params[i], &made[i]);
  check(cudajit_launch(tuning->kernel, tuning->launch, args, count));
  for (size_t i = 0; i < count; i++)
    if (made[i].output) write_result(device, &made[i]);
}

void run_tune(char **words) {
  size_t most = 1;
  while (words[most - 1]) most++;
  settings given = {new_request(words),
                    {.struct_size = sizeof given.desc},
                    .parameters = (const char **)allocate(most, sizeof(char *)),
                    .constraints = (const char **)allocate(most, sizeof(char *)),
                    .expected = (const char **)allocate(most, sizeof(char *)),
                    .globals = allocate(most, sizeof *given.globals),
                    .device = "any"};
  cudajit_tune_desc *desc = &given.desc;
  while (*words && !take_flag(&words, "--")) take_word(&words, &given);
  if (!desc->size[0] || !desc->block)
    fail(EXIT_USAGE, "tune needs --size and --block; see cudajit --help");
  given.source.output = given.chart;
  contents text = read_source(&given.source);
  cudajit_compile_desc compile = describe_compile(&given.source, text, NULL);

  cudajit_device *device;
  check(cudajit_device_open(given.device, &device));
  argument *made = allocate(most, sizeof *made);
  cudajit_arg *args = allocate(most, sizeof *args);
  cudajit_tune_output *outputs = allocate(most, sizeof *outputs);
  for (size_t i = 0; words[i]; i++) {
    args[desc->arg_count++] = prepare(device, words[i], &made[i]);
    if (made[i].output) outputs[desc->output_count] = describe_output(&given, &made[i]);
    desc->output_count += made[i].output != NULL;
  }
  if (!desc->output_count || given.expected_count > desc->output_count)
    fail(EXIT_USAGE, "tune needs a result such as OUT.npy=float32[480,640] among the arguments, "
                     "and at most one --expect for each result");
  double best = 0;
  desc->compile = &compile;
  desc->parameters = given.parameters;
  desc->constraints = given.constraints;
  desc->globals = given.globals;
  desc->args = args;
  desc->outputs = outputs;
  desc->progress = show_progress;
  desc->context = &best;
  cudajit_tuning *tuning;
  check(cudajit_tune(device, desc, &tuning));
  launch_winner(device, tuning, words, args, made);
  print_trials(tuning, given.lists_all);
  if (given.chart) write_chart(tuning, cudajit_device_describe(device)->name, given.chart);
  cudajit_tuning_release(tuning);
  free(outputs);
  free(args);
  free(made);
}
