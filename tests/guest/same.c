// The same input gives the same bytes, however it is saved and wherever it is compiled.
#include "device.h"

#include <sys/wait.h>
#include <unistd.h>

TEST(same_bytes_in_every_process_and_folder) {
  const char *source = read_file("kernels/together.cu", NULL);
  for (const char *const *option = LIST("-lineinfo", "-G", "-arch=" CPU_TARGET, "--keep-ir", "-dc");
       *option; option++) {
    // Each child starts LLVM afresh. The second compiles other code first, so its heap differs.
    for (int run = 0; run < 2; run++) {
      int status;
      if (fork()) {
        CHECK(wait(&status) > 0 && !status);
        continue;
      }
      for (int i = 0; run && i < 3; i++)
        compile(read_file("kernels/library.cu", NULL), LIST("-std=c++20"));
      CHECK(!chdir(run ? "/" : scratch("")));
      size_t size;
      const void *bytes = cudajit_program_save(compile(source, LIST(*option)), &size);
      FILE *file = fopen(scratch(run ? "second" : "first"), "wb");
      CHECK(file && fwrite(bytes, size, 1, file) && !fclose(file));
      _exit(0);
    }
    size_t sizes[2];
    const char *first = read_file(scratch("first"), &sizes[0]);
    const char *second = read_file(scratch("second"), &sizes[1]);
    if (sizes[0] != sizes[1] || memcmp(first, second, sizes[0]) != 0)
      FAIL("they differ with %s", *option);
  }
}

TEST(same_order_of_the_variables_that_a_table_refers_to) {
  const char *ptx = ptx_of(
      "__global__ void k(const char **out, int i) {"
      "  static const char *names[] = {\"a\", \"b\", \"c\", \"d\", \"e\", \"f\", \"g\", \"h\"};"
      "  *out = names[i]; }",
      NULL);
  for (int letter = 'a'; letter <= 'h'; letter++)
    CHECK((ptx = strstr(ptx, format("= {%d}", letter))));
}

static const char *saved_as(const char *text, const char *start, const char *line_end,
                            const char *last) {
  const char *lines = start;
  for (const char *end; (end = strchr(text, '\n')); text = end + 1)
    lines = format("%s%.*s%s", lines, (int)(end - text), text, end[1] ? line_end : last);
  return lines;
}

TEST(same_code_however_the_files_are_saved) {
  static const char source[] =
      "#include \"h.h\"\n__global__ void k() { printf(R\"(a\nb)\" TEXT, __LINE__); }\n// the end\n";
  static const char header[] = "#pragma once\n#define TEXT \\\n \"%d\"\n";
  static const char *const ways[][3] = {
      {"", "\n", "\n"}, {"\xef\xbb\xbf", "\n", "\n"},          {"", "\r\n", "\r\n"},
      {"", "\n", ""},   {"/* caf\xe9 */", "\n", " // \xfc\n"}, {"\xef\xbb\xbf", "\r\n", ""}};
  for (const char *const *option = LIST("-w", "--pch", "-default-device"); *option; option++) {
    const char *clean = NULL;
    for (size_t i = 0; i < COUNT(ways); i++) {
      write_scratch("h.h", saved_as(header, ways[i][0], ways[i][1], ways[i][2]));
      const char *ptx = ptx_of(saved_as(source, ways[i][0], ways[i][1], ways[i][2]),
                               LIST("-I", scratch(""), *option));
      CHECK_TEXT(ptx, clean = clean ? clean : ptx);
    }
  }
}

TEST(same_message_for_utf16_with_and_without_its_mark) {
  static const char little[] = "\xff\xfei\0n\0t\0 \0x\0;\0";
  static const char big[] = "\xfe\xff\0i\0n\0t\0 \0x\0;";
  cudajit_program *program;
  for (size_t skip = 0; skip <= 2; skip += 2)
    for (int i = 0; i < 2; i++)
      FAILS(try_compile((cudajit_compile_desc){.source = (i ? big : little) + skip,
                                               .source_size = 14 - skip},
                        NULL, &program),
            COMPILE, "UTF-16");
  FAILS(try_compile((cudajit_compile_desc){.source = "#include <h.h>",
                                           .headers = &(cudajit_header){"h.h", little, 14},
                                           .header_count = 1},
                    NULL, &program),
        COMPILE, "UTF-16");
}
