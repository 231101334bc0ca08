// `cudajit arch` as a program that needs neither LLVM nor zstd, for a build that vendors cudajit
// and wants the architecture before anything is built.
#include "cli.h"

// This replaces zstd's hash, which is the checksum of saved programs. Listing GPUs never calls it.
// NOLINTNEXTLINE(misc-use-internal-linkage)
unsigned long long ZSTD_XXH64(void) { fail(EXIT_FAULT, "this program only lists GPUs"); }

bool take_guest_option(char ***words) { unexpected(**words); }

int main(int argc, char **argv) {
  if (argc < 2) return EXIT_USAGE;
  run_arch(argv + 2);
  return 0;
}
