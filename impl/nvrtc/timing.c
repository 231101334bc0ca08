// The reports of --time and --fdevice-time-trace. cudajit does not time its phases, so each report
// has one entry for the whole compile.
#include "dropin.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define TABLE_HEADING "File name, phase name, metric, unit\n"
#define TABLE_ROW "%s, Compile, %lld, ms\n"

static bool close_report(FILE *file) {
  bool whole = !ferror(file);
  return !fclose(file) && whole;
}

// A table grows by a row with each compile. The name "-" stands for the log.
static bool write_table(dropin_program *program, const char *path, long long milliseconds) {
  if (strcmp(path, "-") == 0) {
    char *log;
    if (asprintf(&log, "%s\n" TABLE_HEADING TABLE_ROW, program->log, program->name, milliseconds) <
        0)
      return false;
    free(program->log);
    program->log = log;
    return true;
  }
  FILE *file = fopen(path, "ae");
  if (!file) return false;
  if (fseek(file, 0, SEEK_END) || !ftell(file)) fputs(TABLE_HEADING, file);
  fprintf(file, TABLE_ROW, program->name, milliseconds);
  return close_report(file);
}

// The file's name gets the extension .json. The name "-" stands for the program's.
static bool write_trace(const dropin_program *program, const char *stem, long long microseconds) {
  char *path;
  if (asprintf(&path, "%s.json", strcmp(stem, "-") == 0 ? program->name : stem) < 0) return false;
  FILE *file = *stem ? fopen(path, "we") : NULL;
  int reason = *stem ? errno : ENOENT;
  free(path);
  errno = reason;
  if (!file) return false;
  fprintf(file,
          "{\"traceEvents\": [{\"name\": \"Compile\", \"ph\": \"X\", \"pid\": 0, \"tid\": 0, "
          "\"ts\": 0, \"dur\": %lld}]}\n",
          microseconds);
  return close_report(file);
}

nvrtcResult dropin_report_time(dropin_program *program, long long microseconds) {
  const char *table = program->request.time_file;
  const char *trace = program->request.trace_file;
  if (table && !write_table(program, table, microseconds / 1000)) {
    dropin_log_error(program, "cannot write the file '%s' for --time: %s", table, strerror(errno));
    return NVRTC_ERROR_TIME_FILE_WRITE_FAILED;
  }
  if (trace && !write_trace(program, trace, microseconds)) {
    dropin_log_error(program, "cannot write the file '%s.json' for --fdevice-time-trace: %s", trace,
                     strerror(errno));
    return NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED;
  }
  return NVRTC_SUCCESS;
}
