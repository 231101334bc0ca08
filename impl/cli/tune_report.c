// Shows the result of `cudajit tune`, as a table and as a chart.
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 10 };
// The layout of the chart, in pixels.
static const int WIDTH = 800, HEIGHT = 420, LEFT = 80, RIGHT = 780, TOP = 70, BOTTOM = 340,
                 FAILURES = 358;

static const char *const outcomes[] = {"passed", "did not compile", "did not run", "wrong"};

static int by_time(const void *first, const void *second) {
  const cudajit_trial *a = *(const cudajit_trial *const *)first;
  const cudajit_trial *b = *(const cudajit_trial *const *)second;
  if (a->outcome != b->outcome) return a->outcome < b->outcome ? -1 : 1;
  return (a->milliseconds > b->milliseconds) - (a->milliseconds < b->milliseconds);
}

static void print_row(const cudajit_trial *trial, const cudajit_trial *best) {
  char registers[16] = "-";
  if (trial->usage.registers) snprintf(registers, sizeof registers, "%u", trial->usage.registers);
  if (trial->outcome) printf("%37s  %s\n", outcomes[trial->outcome], trial->settings);
  else
    printf("%10.4f %6.2f %9s %9u  %s\n", trial->milliseconds,
           trial->milliseconds / best->milliseconds, registers, trial->usage.shared_bytes,
           trial->settings);
}

void print_trials(const cudajit_tuning *tuning, bool all) {
  size_t count = tuning->trial_count;
  const cudajit_trial **sorted = (const cudajit_trial **)allocate(count + 1, sizeof(void *));
  size_t failed = 0;
  for (size_t i = 0; i < count; i++) failed += (sorted[i] = tuning->trials[i])->outcome != 0;
  qsort((void *)sorted, count, sizeof(void *), by_time);
  printf("%10s %6s %9s %9s  %s\n", "ms", "ratio", "registers", "shared", "settings");
  print_row(tuning->best, tuning->best);
  for (size_t i = 0, shown = 1; i < count && (all || shown < ROWS_SHOWN); i++)
    if (sorted[i] != tuning->best && (all || !sorted[i]->outcome))
      print_row(sorted[i], tuning->best), shown++;
  free((void *)sorted);
  if (count)
    printf("Tried %zu of %zu candidates, and skipped %zu.\n", count, tuning->candidate_count,
           failed);
  else
    printf("This winner of %zu candidates is from the cache; CUDAJIT_CACHE=0 searches again.\n",
           tuning->candidate_count);
  const cudajit_launch_desc *launch = tuning->launch;
  printf("best: %s with --grid %u,%u,%u --block %u,%u,%u --shared %zu\n", tuning->best->settings,
         launch->grid[0], launch->grid[1], launch->grid[2], launch->block[0], launch->block[1],
         launch->block[2], launch->shared_bytes);
}

// Bytes that may not be valid in XML become question marks.
static void print_xml(FILE *svg, const char *text) {
  for (; *text; text++)
    if (strchr("<>&", *text)) fprintf(svg, "&#%d;", *text);
    else fputc(*text >= ' ' && *text <= '~' ? *text : '?', svg);
}

// The axis of the times is logarithmic. These are its ends, as powers of two.
typedef struct {
  double lowest, highest;
} scale;

static double height_of(scale times, double milliseconds) {
  return BOTTOM -
         (BOTTOM - TOP) * (log2(milliseconds) - times.lowest) / (times.highest - times.lowest);
}

static void draw_axes(FILE *svg, scale times, size_t count) {
  int octaves = (int)(times.highest - times.lowest + 0.5);
  int ticks = octaves < 4 ? 4 : octaves;
  for (int i = 0; i <= ticks; i++) {
    double time = exp2(times.lowest + (double)octaves * i / ticks);
    double y = height_of(times, time);
    fprintf(svg,
            "<path d='M%d %.1fH%d' stroke='#e3e3e3'/>"
            "<text x='%d' y='%.1f' text-anchor='end'>%.3g ms</text>\n",
            LEFT, y, RIGHT, LEFT - 8, y + 4, time);
  }
  fprintf(
      svg,
      "<text x='%d' y='%d' text-anchor='end'>skipped</text>\n"
      "<text x='%d' y='%d' text-anchor='middle'>Trials 1 to %zu, in order. The line is the best "
      "time so far.</text>\n",
      LEFT - 8, FAILURES + 4, (LEFT + RIGHT) / 2, HEIGHT - 24, count);
}

static void draw_trials(FILE *svg, scale times, const cudajit_trial *const *trials, size_t count,
                        const cudajit_trial *winner) {
  double step = (double)(RIGHT - LEFT) / (double)count;
  double best = INFINITY;
  fputs("<polyline fill='none' stroke='#e08a00' stroke-width='2' points='", svg);
  for (size_t i = 0; i < count; i++) {
    if (!trials[i]->outcome) best = fmin(best, trials[i]->milliseconds);
    double x = LEFT + step * ((double)i + 0.5);
    if (isfinite(best))
      fprintf(svg, "%.1f,%.1f %.1f,%.1f ", x, height_of(times, best), fmin(x + step, RIGHT),
              height_of(times, best));
  }
  fputs("'/>\n", svg);
  for (size_t i = 0; i < count; i++) {
    const cudajit_trial *trial = trials[i];
    fprintf(svg, "<circle cx='%.1f' cy='%.1f' r='%d' fill='%s'><title>",
            LEFT + step * ((double)i + 0.5),
            trial->outcome ? FAILURES : height_of(times, trial->milliseconds),
            trial == winner ? 6 : 3,
            trial->outcome    ? "#c0392b"
            : trial == winner ? "#e08a00"
                              : "#2b6cb0");
    print_xml(svg, trial->settings);
    if (trial->outcome) fprintf(svg, ": %s</title></circle>\n", outcomes[trial->outcome]);
    else fprintf(svg, ": %.4f ms</title></circle>\n", trial->milliseconds);
  }
}

void write_chart(const cudajit_tuning *tuning, const char *device, const char *path) {
  const cudajit_trial *const *trials = tuning->trial_count ? tuning->trials : &tuning->best;
  size_t count = tuning->trial_count ? tuning->trial_count : 1;
  double fastest = tuning->best->milliseconds;
  double slowest = fastest;
  for (size_t i = 0; i < count; i++)
    if (!trials[i]->outcome)
      fastest = fmin(fastest, trials[i]->milliseconds),
      slowest = fmax(slowest, trials[i]->milliseconds);
  scale times = {log2(fastest), log2(fastest) + fmax(1, ceil(log2(slowest / fastest)))};
  contents text;
  FILE *svg = start_text(&text);
  fprintf(svg,
          "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' "
          "font-size='12' fill='#333'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
          "<text x='%d' y='28' font-size='16' font-weight='bold'>",
          WIDTH, HEIGHT, LEFT);
  print_xml(svg, cudajit_kernel_describe(tuning->kernel)->name);
  fputs(" on ", svg);
  print_xml(svg, device);
  fprintf(svg, "</text>\n<text x='%d' y='48'>The best takes %.4f ms: ", LEFT,
          tuning->best->milliseconds);
  print_xml(svg, tuning->best->settings);
  fputs("</text>\n", svg);
  draw_axes(svg, times, count);
  draw_trials(svg, times, trials, count, tuning->best);
  fputs("</svg>\n", svg);
  write_text(svg, &text, path);
}
