// How a translated file describes its kernels and variables to the run-time library. Translations
// are built with later releases too, so these layouts and numbers must not change.
#pragma once

enum cudajit_translated_kind {
  CUDAJIT_TRANSLATED_END,
  CUDAJIT_TRANSLATED_VARIABLE,
  CUDAJIT_TRANSLATED_KERNEL,
  // These follow a kernel, one for each parameter that the translator has added to it.
  CUDAJIT_TRANSLATED_ADDRESS,    // of a variable
  CUDAJIT_TRANSLATED_ASSERTIONS, // the address of an int, which a failed assertion sets
  CUDAJIT_TRANSLATED_SHARED      // the dynamic shared memory
};

typedef struct cudajit_translated_entry {
  enum cudajit_translated_kind kind;
  // The function that launches a kernel, or the host's copy of a variable, which holds its first
  // value.
  const void *on_host;
  const char *name; // of a kernel in the OpenCL source
  size_t size;      // of a variable
} cudajit_translated_entry;

typedef struct cudajit_translation {
  cudajit_error *(*compile)(const cudajit_compile_desc *, cudajit_program **);
  const char *source, *option;
  int arch; // __CUDA_ARCH__ divided by 10
  const cudajit_translated_entry *entries;
} cudajit_translation;

#ifdef __cplusplus
extern "C" {
#endif
void cudaRegisterTranslation(const cudajit_translation *translation);
int __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream);
#ifdef __cplusplus
}
#endif
