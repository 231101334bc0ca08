/* cudajit: compiles CUDA kernels at run time and runs them with only the NVIDIA driver installed.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 *     cc app.c libcudajit.a -ldl -lpthread -lm
 *
 *     source --compile--> program --load--> module --> kernel --launch--> stream
 *
 * Compiling needs no device. If your application never compiles, links or specialises a program,
 * the linker leaves the compiler out.
 *
 * These rules hold for every call:
 * - There is no initialisation or shutdown. The library never exits, prints or handles a signal.
 * - A call that can fail returns NULL on success. On failure it returns an error, which you must
 *   free, and sets its outputs to NULL or zero.
 * - Every descriptor starts with struct_size. Set it to the size of the struct, and zero the fields
 *   that you do not use, because zero means the default. Later releases add fields at the end.
 * - Structs that the library returns may also grow in later releases, so do not index them as
 *   arrays. Such a struct and its strings stay valid as long as the handle that they came from.
 * - You may use any handle from any thread, and release handles in any order. Releasing NULL does
 *   nothing.
 * - After every call, your thread has the same current CUDA context as before the call. */
#ifndef CUDAJIT_H
#define CUDAJIT_H

#include <stddef.h>
#include <stdint.h>

#define CUDAJIT_VERSION "0.1.0"
#define CUDAJIT_VERSION_MAJOR 0
#define CUDAJIT_VERSION_MINOR 1
#define CUDAJIT_VERSION_PATCH 0

#ifndef CUDAJIT_API
#define CUDAJIT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cudajit_error cudajit_error;
typedef struct cudajit_cancel cudajit_cancel;
typedef struct cudajit_cache cudajit_cache;
typedef struct cudajit_isolator cudajit_isolator;
typedef struct cudajit_program cudajit_program;
typedef struct cudajit_device cudajit_device;
typedef struct cudajit_module cudajit_module;
typedef struct cudajit_kernel cudajit_kernel;
typedef struct cudajit_stream cudajit_stream;
typedef struct cudajit_event cudajit_event;
typedef struct cudajit_graph cudajit_graph;
typedef struct cudajit_image cudajit_image;
typedef struct cudajit_library cudajit_library;

typedef void (*cudajit_function)(void); /* cast this to the function's real type */

/* ---- The release ---------------------------------------------------------------------------- */

/* Returns the CUDAJIT_VERSION that the archive was built with. */
CUDAJIT_API const char *cudajit_version(void);

/* Returns the licence notices of everything in the archive. Distribute them with your product. */
CUDAJIT_API const char *cudajit_licenses(void);

/* After this call, the library reads no environment variables. In a set-user-ID program, it never
 * reads any. */
CUDAJIT_API void cudajit_ignore_environment(void);

/* Only the archive of this release defines this function, so linking this header with another
 * release fails with an undefined symbol. Define CUDAJIT_NO_RELEASE_CHECK in a file that includes
 * the header but is not linked with the archive. */
#define CUDAJIT_RELEASE_SYMBOL cudajit_header_needs_archive_0_1_0
CUDAJIT_API void CUDAJIT_RELEASE_SYMBOL(void);
#if defined(__has_attribute) && !defined(CUDAJIT_NO_RELEASE_CHECK)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
#if __has_attribute(retain)
__attribute__((retain))
#endif
__attribute__((used)) static void (*const cudajit_release_check)(void) = CUDAJIT_RELEASE_SYMBOL;
#pragma GCC diagnostic pop
#endif

/* ---- Errors --------------------------------------------------------------------------------- */

/* These values never change. Later releases may add more. */
typedef enum cudajit_code {
  CUDAJIT_OK = 0,
  CUDAJIT_ERROR_INVALID_ARGUMENT = 1, /* a NULL, a bad descriptor, or another device's handle */
  CUDAJIT_ERROR_OUT_OF_MEMORY = 2,    /* on the host or the device */
  CUDAJIT_ERROR_NOT_FOUND = 3,        /* no kernel, global or name expression has that name */
  CUDAJIT_ERROR_LIMIT = 4,            /* the input exceeds a documented limit */
  CUDAJIT_ERROR_UNSUPPORTED = 5,      /* not possible with this build, link mode or device */

  CUDAJIT_ERROR_OPTION = 20,      /* an unknown option, or a bad value for one */
  CUDAJIT_ERROR_TARGET = 21,      /* an unknown target, or one that the device cannot run */
  CUDAJIT_ERROR_COMPILE = 22,     /* the source has errors: see the log and the diagnostics */
  CUDAJIT_ERROR_CANCELLED = 23,   /* by cudajit_cancel_request, or SIGTERM to a worker */
  CUDAJIT_ERROR_BAD_PROGRAM = 24, /* the bytes are not a saved program, or damaged, or too new */
  CUDAJIT_ERROR_CRASHED = 25,     /* the compiler crashed in an isolator's process */
  CUDAJIT_ERROR_CACHE = 26,       /* the folder is writable by others, or cannot be trimmed */

  CUDAJIT_ERROR_NO_DRIVER = 40,
  CUDAJIT_ERROR_STUB_DRIVER = 41, /* the toolkit's link-time stub was loaded, not the driver */
  CUDAJIT_ERROR_NO_DEVICE = 42,
  CUDAJIT_ERROR_DRIVER_TOO_OLD = 43, /* too old for cudajit, or for the program's PTX version */
  CUDAJIT_ERROR_DRIVER = 44,         /* any other driver error: see cudajit_error_driver_code */

  CUDAJIT_ERROR_LAUNCH_SIZE = 60,     /* the grid, block or shared memory size is not allowed */
  CUDAJIT_ERROR_LAUNCH_ARGUMENT = 61, /* the arguments do not match the kernel's signature */
  /* A kernel crashed or failed an assert. A GPU then loses its context. */
  CUDAJIT_ERROR_KERNEL_FAULT = 62
} cudajit_code;

typedef enum cudajit_severity {
  CUDAJIT_SEVERITY_NOTE = 1, /* explains the warning or error before it */
  CUDAJIT_SEVERITY_WARNING = 2,
  CUDAJIT_SEVERITY_ERROR = 3
} cudajit_severity;

typedef struct cudajit_diagnostic {
  const char *file; /* "" if the diagnostic has no source location */
  const char *message;
  uint32_t line;   /* counts from 1, or is 0 if unknown */
  uint32_t column; /* counts bytes from 1, or is 0 if unknown */
  cudajit_severity severity;
} cudajit_diagnostic;

/* The functions below accept a NULL error, for which they return CUDAJIT_OK, "", 0 or NULL. */
CUDAJIT_API cudajit_code cudajit_error_code(const cudajit_error *error);
/* The message gives the cause and, if there is one, the remedy. */
CUDAJIT_API const char *cudajit_error_message(const cudajit_error *error);
/* Returns the driver's own error code (a CUresult or an OpenCL code), or 0 if there is none. */
CUDAJIT_API int cudajit_error_driver_code(const cudajit_error *error);
/* After a failed compile, the log has the errors and warnings as text with carets. The diagnostics
 * have the same messages as structs. */
CUDAJIT_API const char *cudajit_error_log(const cudajit_error *error);
CUDAJIT_API size_t cudajit_error_diagnostic_count(const cudajit_error *error);
CUDAJIT_API const cudajit_diagnostic *cudajit_error_diagnostic(const cudajit_error *error,
                                                               size_t index);
CUDAJIT_API void cudajit_error_free(cudajit_error *error);

/* ---- Compiling ------------------------------------------------------------------------------ */

/* A header that you supply from memory. */
typedef struct cudajit_header {
  const char *name; /* as written in the #include: "util.h", "lib/util.h" */
  const char *text;
  size_t size; /* 0 means that the text is NUL-terminated */
} cudajit_header;

/* A callback that supplies headers. The compiler calls it for each path that an #include could
 * refer to, after it has tried the descriptor's headers and before it tries the disk. One compile
 * may ask for the same path more than once.
 *
 * To supply the file, set *text and *size and return nonzero. A size of 0 means that the text is
 * NUL-terminated. The library copies the text before it calls the callback again.
 *
 * The callback may run on one of the library's threads while cudajit_compile waits. It must return
 * normally, and must not throw an exception or call longjmp. */
typedef int (*cudajit_include_fn)(void *context, const char *name, const char **text, size_t *size);

typedef struct cudajit_compile_desc {
  size_t struct_size;
  const char *source; /* UTF-8. The source and each header may have up to 256 MiB. */
  size_t source_size; /* 0 means that the source is NUL-terminated */
  /* The path of the source, which appears in diagnostics. #include "..." searches its folder. A
   * name that ends in .cl selects OpenCL C, and .clcpp selects C++ for OpenCL. The default is
   * "source.cu". */
  const char *name;
  /* What to compile for: "sm_90", "sm_90a", "compute_75" (the same as sm_75), "native" (the first
   * GPU), "cpu" (this processor), "opencl" (any OpenCL device), or the target in a device's
   * cudajit_device_info. A suffix such as "+ptx87" chooses the PTX version. An -arch option
   * overrides this field. The default is "sm_75". */
  const char *target;
  /* Options are spelled as in NVRTC: "-DN=4", "-I", "include", "--std=c++20". cudajit_option_at
   * lists them. */
  const char *const *options;
  size_t option_count;
  const cudajit_header *headers;
  size_t header_count;
  /* Kernels and variables to instantiate, such as "reduce<float, 256>". You can later look each one
   * up by the same text. */
  const char *const *name_expressions;
  size_t name_expression_count;
  cudajit_include_fn include;
  void *include_context;
  cudajit_cancel *cancel;
  cudajit_cache *cache;       /* if set, the compile looks here first and stores its result */
  cudajit_isolator *isolator; /* if set, the compile runs in another process */
} cudajit_compile_desc;

/* Compiles a source into a program. By default, the compile runs in this process and writes no
 * file. Any number of threads may compile at once. Do not release a cache or an isolator until all
 * calls that use it have returned. */
CUDAJIT_API cudajit_error *cudajit_compile(const cudajit_compile_desc *desc,
                                           cudajit_program **program);

/* Translates CUDA to OpenCL C 1.2, by compiling it for the target "opencl". If the source has host
 * code, this function translates the host code too, and reads the system's headers to do so.
 * cudajit_program_opencl and cudajit_program_host_source return the results. */
CUDAJIT_API cudajit_error *cudajit_translate(const cudajit_compile_desc *desc,
                                             cudajit_program **program);

/* Links programs and optimises across them. All must have been compiled for the same GPU or CPU,
 * with --relocatable-device-code=true. An undefined or duplicate symbol causes
 * CUDAJIT_ERROR_COMPILE. */
CUDAJIT_API cudajit_error *cudajit_link(cudajit_program *const *programs, size_t count,
                                        cudajit_program **linked);

/* A cancel token stops compiles. After any thread calls cudajit_cancel_request, every running or
 * later compile that uses the token soon returns CUDAJIT_ERROR_CANCELLED. Free the token only after
 * those compiles have returned. */
CUDAJIT_API cudajit_error *cudajit_cancel_create(cudajit_cancel **cancel);
CUDAJIT_API void cudajit_cancel_request(cudajit_cancel *cancel);
CUDAJIT_API void cudajit_cancel_free(cudajit_cancel *cancel);

typedef struct cudajit_option_info {
  const char *name;       /* "--define-macro" */
  const char *short_name; /* "-D", or "" if the option has no short name */
  const char *value;      /* "NAME[=TEXT]", or "" if the option takes no value */
  const char *help;
} cudajit_option_info;

/* Lists the options that cudajit_compile knows. Returns NULL if the index is past the last one. */
CUDAJIT_API const cudajit_option_info *cudajit_option_at(size_t index);

/* ---- The cache ------------------------------------------------------------------------------ */

/* A problem with the cache never makes a compile fail. It only shows up in the statistics. The
 * environment variable CUDAJIT_CACHE=0 turns every cache off. */

#define CUDAJIT_CACHE_DEFAULT_BYTES (UINT64_C(1) << 30)

enum {
  /* Trusts a folder that other users can write to, and lets them read the entries that you add. */
  CUDAJIT_CACHE_SHARED = 1
};

typedef struct cudajit_cache_desc {
  size_t struct_size;
  /* The default is $CUDAJIT_CACHE_DIR, or else $XDG_CACHE_HOME/cudajit, or else
   * ~/.cache/cudajit. On Windows it is $CUDAJIT_CACHE_DIR, or else in %LOCALAPPDATA%. */
  const char *folder;
  uint64_t max_bytes; /* above this size, the least recently used entries are removed */
  uint64_t flags;     /* CUDAJIT_CACHE_ values */
  /* Set these callbacks to keep the entries in your own store instead of a folder. A key has 64
   * hexadecimal digits. `get` returns NULL for a miss, or else a buffer from malloc, which the
   * library frees. `put` returns nonzero if it stored the bytes, and may be NULL. The callbacks run
   * on the threads that compile, so several calls may run at once. */
  void *(*get)(void *context, const char *key, size_t *size);
  int (*put)(void *context, const char *key, const void *bytes, size_t size);
  void *context;
} cudajit_cache_desc;

/* The counts start when the cache handle is opened. */
typedef struct cudajit_cache_stats {
  size_t struct_size; /* you must set this before the call */
  uint64_t hits, misses;
  /* These count misses by their cause. `outdated` means that a header had changed. `damaged` means
   * that the entry was corrupt or belonged to another key. `unavailable` means that the entry could
   * not be read, or that the cache has no folder. */
  uint64_t outdated, damaged, unavailable;
  uint64_t stores, failed_stores, evictions;
  int64_t last_errno; /* the errno of the last read or store that failed */
} cudajit_cache_stats;

/* The descriptor may be NULL. The library creates the folder when it first needs it. */
CUDAJIT_API cudajit_error *cudajit_cache_open(const cudajit_cache_desc *desc,
                                              cudajit_cache **cache);
CUDAJIT_API cudajit_error *cudajit_cache_statistics(const cudajit_cache *cache,
                                                    cudajit_cache_stats *stats);
/* Returns the path of the cache's folder, or "" if the cache has none. */
CUDAJIT_API const char *cudajit_cache_folder(const cudajit_cache *cache);
/* Removes the least recently used entries until the folder holds at most max_bytes. Sets *entries
 * and *bytes to what remains, and either pointer may be NULL. A max_bytes of 0 empties the cache,
 * and UINT64_MAX only measures it. */
CUDAJIT_API cudajit_error *cudajit_cache_trim(cudajit_cache *cache, uint64_t max_bytes,
                                              uint64_t *entries, uint64_t *bytes);
CUDAJIT_API void cudajit_cache_release(cudajit_cache *cache);

/* ---- Isolation ------------------------------------------------------------------------------ */

/* An isolator runs compiles in another process. A compile that crashes then returns
 * CUDAJIT_ERROR_CRASHED, and one that exceeds a limit returns CUDAJIT_ERROR_LIMIT. An isolator is
 * not a security boundary, and it does not protect you from a kernel that is running. */

typedef struct cudajit_isolator_desc {
  size_t struct_size;
  uint64_t milliseconds; /* the time limit for each compile, 60,000 by default */
  uint64_t memory_bytes; /* the memory limit for each compile, 4 GiB by default */
} cudajit_isolator_desc;

/* Forks a helper process, which is cheapest while your process is still small. The descriptor may
 * be NULL. */
CUDAJIT_API cudajit_error *cudajit_isolator_create(const cudajit_isolator_desc *desc,
                                                   cudajit_isolator **isolator);
CUDAJIT_API void cudajit_isolator_release(cudajit_isolator *isolator);

/* ---- Programs ------------------------------------------------------------------------------- */

typedef enum cudajit_kind {
  /* A struct, union or vector. An argument of this kind matches any parameter of the same size. */
  CUDAJIT_KIND_BYTES = 0,
  CUDAJIT_KIND_INTEGER = 1, /* signed or unsigned, including bool and enums */
  CUDAJIT_KIND_FLOAT = 2,
  CUDAJIT_KIND_POINTER = 3, /* including references */
  CUDAJIT_KIND_LOCAL = 4,   /* OpenCL's __local pointer */
  CUDAJIT_KIND_IMAGE = 5,   /* OpenCL's image2d_t */
  CUDAJIT_KIND_SAMPLER = 6  /* OpenCL's sampler_t */
} cudajit_kind;

typedef struct cudajit_param_info {
  const char *name; /* "" if the parameter is unnamed or the program is stripped */
  /* "const float *", or "" for an imported kernel, which takes any argument of the right size */
  const char *type;
  size_t size;
  size_t alignment;
  cudajit_kind kind;
  const void *bound; /* the value that the kernel is specialised for, or NULL */
} cudajit_param_info;

typedef struct cudajit_kernel_info {
  const char *name;   /* as in the source: "ns::reduce<float, 256>" */
  const char *symbol; /* as in the PTX */
  const cudajit_param_info *const *params;
  size_t param_count;
  /* The block size that the kernel is specialised for or requires, or zeros if any size will do. */
  uint32_t bound_block[3];
} cudajit_kernel_info;

typedef enum cudajit_space {
  CUDAJIT_SPACE_GLOBAL = 1,   /* __device__ */
  CUDAJIT_SPACE_CONSTANT = 2, /* __constant__ */
  CUDAJIT_SPACE_MANAGED = 3   /* __managed__: the host can use its pointer too */
} cudajit_space;

typedef struct cudajit_global_info {
  const char *name;
  const char *symbol;
  const char *type;
  size_t size;
  size_t alignment;
  cudajit_space space;
} cudajit_global_info;

/* A program is immutable. The functions that take an index return NULL if it is out of range. */

/* Returns the target that the program was compiled for, such as "sm_90+ptx78". */
CUDAJIT_API const char *cudajit_program_target(const cudajit_program *program);
/* Returns the ABI that the kernels follow, such as "linux-x86_64"; see the option --host-abi. A
 * host with another ABI can load the program too, unless a parameter or a global has another layout
 * there. */
CUDAJIT_API const char *cudajit_program_host_abi(const cudajit_program *program);
/* Returns the NUL-terminated PTX, which is empty unless the target is a GPU. size may be NULL. */
CUDAJIT_API const char *cudajit_program_ptx(const cudajit_program *program, size_t *size);
/* Returns the cubin that cudajit_program_assemble added, or NULL if the program has none. */
CUDAJIT_API const void *cudajit_program_cubin(const cudajit_program *program, size_t *size);

/* The first function returns the OpenCL source of a program for the target "opencl". The second
 * returns the C++ source of a translated whole program. That source contains the OpenCL, and needs
 * only this header and the archive. Each returns "" if the program has no such source. */
CUDAJIT_API const char *cudajit_program_opencl(const cudajit_program *program, size_t *size);
CUDAJIT_API const char *cudajit_program_host_source(const cudajit_program *program, size_t *size);

/* These return the warnings of the compile, as text and as structs. */
CUDAJIT_API const char *cudajit_program_log(const cudajit_program *program);
CUDAJIT_API size_t cudajit_program_diagnostic_count(const cudajit_program *program);
CUDAJIT_API const cudajit_diagnostic *cudajit_program_diagnostic(const cudajit_program *program,
                                                                 size_t index);

CUDAJIT_API size_t cudajit_program_kernel_count(const cudajit_program *program);
CUDAJIT_API const cudajit_kernel_info *cudajit_program_kernel(const cudajit_program *program,
                                                              size_t index);
CUDAJIT_API size_t cudajit_program_global_count(const cudajit_program *program);
CUDAJIT_API const cudajit_global_info *cudajit_program_global(const cudajit_program *program,
                                                              size_t index);

/* The name may be one of the compile's name expressions, a name as written in the source, or a
 * symbol. Spaces in the name do not matter. If the name is overloaded, the error lists the
 * candidates. */
CUDAJIT_API cudajit_error *cudajit_program_find_kernel(const cudajit_program *program,
                                                       const char *name,
                                                       const cudajit_kernel_info **kernel);
CUDAJIT_API cudajit_error *cudajit_program_find_global(const cudajit_program *program,
                                                       const char *name,
                                                       const cudajit_global_info **global);

/* These list the paths of the headers that the compile read from disk. */
CUDAJIT_API size_t cudajit_program_dependency_count(const cudajit_program *program);
CUDAJIT_API const char *cudajit_program_dependency(const cudajit_program *program, size_t index);

/* Returns the program as bytes that every later release can restore. The bytes have a version and a
 * checksum. They belong to the program, so do not free them. Compile with --strip to keep source
 * text, paths and parameter names out of them. */
CUDAJIT_API const void *cudajit_program_save(const cudajit_program *program, size_t *size);
/* Makes a program from a copy of the saved bytes. The checksum detects accidental damage, but not
 * deliberate changes. A saved program is executable code, so restore only bytes that you trust. */
CUDAJIT_API cudajit_error *cudajit_program_restore(const void *bytes, size_t size,
                                                   cudajit_program **program);

/* Makes a program from a copy of PTX or a cubin that another compiler made. Its kernels and globals
 * are known only by their symbols, and their parameters only by their sizes. A size of 0 means
 * NUL-terminated PTX. The driver checks the code itself when you load the program. */
CUDAJIT_API cudajit_error *cudajit_program_import(const void *code, size_t size,
                                                  cudajit_program **program);

CUDAJIT_API void cudajit_program_release(cudajit_program *program);

/* ---- Devices -------------------------------------------------------------------------------- */

/* The first call that needs the NVIDIA driver loads libcuda.so.1, or the library that the
 * environment variable CUDAJIT_DRIVER names. The driver must be release 450 (CUDA 11.0) or later.
 * The OpenCL loader is loaded only when you ask for an OpenCL device. It is libOpenCL.so.1, or the
 * library that CUDAJIT_OPENCL names.
 *
 * A fully static program loads both with the system's glibc loader, or with the loader that
 * CUDAJIT_LOADER names. It must drop its privileges before that, because setuid and its relatives
 * do not reach the driver's threads. */

typedef struct cudajit_device_info {
  const char *id;     /* the id for cudajit_device_open: "cuda:0" */
  const char *name;   /* "NVIDIA H100 80GB HBM3" */
  const char *target; /* the best target for this device and its driver: "sm_90+ptx90" */
  uint64_t memory_bytes;
  uint32_t compute_major, compute_minor;
  uint32_t driver_version; /* the driver's CUDA version, as 1000 * major + 10 * minor */
  uint32_t multiprocessors;
  uint32_t warp_size;
  uint32_t max_threads_per_block;
  uint32_t max_block[3];
  uint32_t max_grid[3];
  uint32_t max_shared_bytes; /* for one block, static and dynamic together */
  /* The fields below are zero if the device does not tell them. */
  uint32_t shared_bytes_per_multiprocessor;
  uint64_t cache_bytes; /* of a GPU's L2 cache, or of the CPU's largest cache */
  uint8_t uuid[16];     /* of an NVIDIA GPU, as nvidia-smi -L prints it */
} cudajit_device_info;

/* Counts the devices of one kind: "cuda", "cpu" or "opencl". If there are none, the call returns an
 * error that gives the reason. */
CUDAJIT_API cudajit_error *cudajit_device_count(const char *kind, size_t *count);
/* Opens a device by its id:
 * - "cuda:N" is an NVIDIA GPU. "cuda" and NULL mean the first one.
 * - "cpu" is this machine's processor.
 * - "opencl:N" is an OpenCL device.
 * - "any" is the first NVIDIA GPU, or else the CPU, or else the first OpenCL device.
 *
 * On an NVIDIA GPU, work runs in the primary context, which the CUDA runtime and PyTorch use too.
 * The context is created when it is first needed.
 *
 * On the CPU, every call finishes its work before it returns. A bad pointer in a kernel crashes
 * your process there, unless you compiled the kernel with --check. A kernel's fault is reported by
 * the launching thread's next call that waits, and also by another thread's if that comes first. */
CUDAJIT_API cudajit_error *cudajit_device_open(const char *id, cudajit_device **device);
/* Makes a device that uses your CUcontext, or the thread's current context if you pass NULL. Keep
 * the context alive until you have released the device and everything that you created on it. */
CUDAJIT_API cudajit_error *cudajit_device_wrap_cuda(void *context, cudajit_device **device);
CUDAJIT_API const cudajit_device_info *cudajit_device_describe(const cudajit_device *device);
/* Gives the device's memory that no process is using now. OpenCL does not tell it. */
CUDAJIT_API cudajit_error *cudajit_device_unused_memory(cudajit_device *device, uint64_t *bytes);
/* Waits for all work on the device. At the latest, this call reports a kernel's fault and flushes
 * its printf output. */
CUDAJIT_API cudajit_error *cudajit_device_synchronize(cudajit_device *device);
/* Gives the CUcontext of a CUDA device. */
CUDAJIT_API cudajit_error *cudajit_device_native(cudajit_device *device, void **context);
/* Free the memory that you allocated on a device before you release the device. */
CUDAJIT_API void cudajit_device_release(cudajit_device *device);

/* Gives a function of the NVIDIA driver, which you can call with the native handles of this header.
 * `name` is the exported name with its version, such as "cuMemGetInfo_v2". The pointer stays valid
 * and works on every thread. Make a context current before you call a function that needs one.
 *
 * The nvPTXCompiler functions of the driver's assembler can be had too, if the driver is recent.
 * Asking for one of those or for cuDriverGetVersion needs no GPU, and does not call cuInit.
 *
 * This is the only way for a fully static program to call the driver. There, callbacks run on a
 * thread of ours, and cuGetProcAddress and the functions that make a graph's host nodes give
 * CUDAJIT_ERROR_UNSUPPORTED. */
CUDAJIT_API cudajit_error *cudajit_driver_function(const char *name, cudajit_function *function);

/* ---- Memory --------------------------------------------------------------------------------- */

/* Device memory is a plain pointer, which you can mix with pointers from cudaMalloc. Allocating 0
 * bytes gives NULL. */
CUDAJIT_API cudajit_error *cudajit_alloc(cudajit_device *device, size_t size, void **memory);
CUDAJIT_API cudajit_error *cudajit_free(cudajit_device *device, void *memory);
/* Allocates page-locked host memory. Copies to and from it are faster, and can overlap with
 * kernels. */
CUDAJIT_API cudajit_error *cudajit_alloc_pinned(cudajit_device *device, size_t size, void **memory);
CUDAJIT_API cudajit_error *cudajit_free_pinned(cudajit_device *device, void *memory);
/* Allocates memory that both kernels and the host can use. Wait for the kernels before the host
 * uses it, and free it with cudajit_free. An OpenCL device needs fine-grained shared virtual memory
 * for this. */
CUDAJIT_API cudajit_error *cudajit_alloc_managed(cudajit_device *device, size_t size,
                                                 void **memory);
/* These allocate and free device memory in the order of a stream's work, so they do not wait for
 * the GPU. They need driver 460 (CUDA 11.2). You may mix them with cudajit_alloc and
 * cudajit_free. */
CUDAJIT_API cudajit_error *cudajit_stream_alloc(cudajit_stream *stream, size_t size, void **memory);
CUDAJIT_API cudajit_error *cudajit_stream_free(cudajit_stream *stream, void *memory);
/* Makes your own memory work like pinned memory, until you unregister it. Kernels reach it through
 * *for_kernels, and that pointer may be NULL. Registered ranges must not overlap. OpenCL devices
 * cannot do this. */
CUDAJIT_API cudajit_error *cudajit_register_host(cudajit_device *device, void *memory, size_t size,
                                                 void **for_kernels);
CUDAJIT_API cudajit_error *cudajit_unregister_host(cudajit_device *device, void *memory);

/* If you pass a stream, the next four functions queue their work on it. If the stream is NULL, the
 * work runs after everything that is queued on the default stream and on the streams from
 * cudajit_stream_create, and it has finished when the call returns. */
CUDAJIT_API cudajit_error *cudajit_upload(cudajit_device *device, void *to, const void *from,
                                          size_t size, cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_download(cudajit_device *device, void *to, const void *from,
                                            size_t size, cudajit_stream *stream);
/* Copies from device memory to device memory. */
CUDAJIT_API cudajit_error *cudajit_copy(cudajit_device *device, void *to, const void *from,
                                        size_t size, cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_fill(cudajit_device *device, void *to, uint8_t byte, size_t size,
                                        cudajit_stream *stream);

typedef struct cudajit_region_desc {
  size_t struct_size;
  void *to;
  const void *from;
  cudajit_device *to_device, *from_device; /* NULL means the host, but you must set at least one */
  size_t row_bytes;
  size_t rows, slices; /* the default is 1 */
  /* The bytes from the start of one row to the next. The default is row_bytes. */
  size_t to_pitch, from_pitch;
  /* The rows from the start of one slice to the next. The default is `rows`. */
  size_t to_slice_rows, from_slice_rows;
  cudajit_stream *stream; /* of either device; it works as it does for cudajit_upload */
} cudajit_region_desc;

/* Copies a line, rectangle or box of bytes, between the host and a device or between any two
 * devices. The two regions must not overlap. Between two devices, the copy goes through the host
 * and has finished when the call returns, unless both are NVIDIA GPUs. */
CUDAJIT_API cudajit_error *cudajit_copy_region(const cudajit_region_desc *desc);

/* ---- Streams and events --------------------------------------------------------------------- */

enum {
  /* The stream and the default stream do not wait for each other. */
  CUDAJIT_STREAM_NON_BLOCKING = 1
};

/* The CPU and OpenCL devices run all work in order, so these fields have no effect there. */
typedef struct cudajit_stream_desc {
  size_t struct_size;
  uint32_t flags; /* CUDAJIT_STREAM_ values */
  /* As in CUDA, a GPU prefers the stream with the lower number. A number outside of the GPU's range
   * counts as the nearest one inside. */
  int32_t priority;
} cudajit_stream_desc;

CUDAJIT_API cudajit_error *cudajit_stream_create(cudajit_device *device, cudajit_stream **stream);
/* The descriptor may be NULL. */
CUDAJIT_API cudajit_error *cudajit_stream_create_with(cudajit_device *device,
                                                      const cudajit_stream_desc *desc,
                                                      cudajit_stream **stream);
/* Wraps your CUstream or cudaStream_t, which you still own. If the stream is capturing a graph,
 * launches and copies on it are captured. */
CUDAJIT_API cudajit_error *cudajit_stream_wrap(cudajit_device *device, void *native,
                                               cudajit_stream **stream);
CUDAJIT_API cudajit_error *cudajit_stream_synchronize(cudajit_stream *stream);
/* Sets *done to whether all work on the stream has finished. This call does not wait. */
CUDAJIT_API cudajit_error *cudajit_stream_query(cudajit_stream *stream, int *done);
/* Calls your function after the stream's earlier work, and before its later work. The function must
 * not use a device. On a GPU it runs on another thread. On the other devices, it runs on your
 * thread before this call returns. */
CUDAJIT_API cudajit_error *cudajit_stream_call(cudajit_stream *stream,
                                               void (*function)(void *context), void *context);
/* Makes later work on the stream wait for the event. */
CUDAJIT_API cudajit_error *cudajit_stream_wait(cudajit_stream *stream, cudajit_event *event);
/* Returns the stream's CUstream. */
CUDAJIT_API void *cudajit_stream_native(const cudajit_stream *stream);
CUDAJIT_API void cudajit_stream_release(cudajit_stream *stream);

CUDAJIT_API cudajit_error *cudajit_event_create(cudajit_device *device, cudajit_event **event);
/* A NULL stream means the default stream. */
CUDAJIT_API cudajit_error *cudajit_event_record(cudajit_event *event, cudajit_stream *stream);
/* Sets *done to whether the work before the event has finished. This call does not wait. */
CUDAJIT_API cudajit_error *cudajit_event_query(cudajit_event *event, int *done);
CUDAJIT_API cudajit_error *cudajit_event_synchronize(cudajit_event *event);
/* Waits for both events, which you must have recorded, and gives the time from start to end. */
CUDAJIT_API cudajit_error *cudajit_event_elapsed(cudajit_event *start, cudajit_event *end,
                                                 double *milliseconds);
/* Returns the event's CUevent. */
CUDAJIT_API void *cudajit_event_native(const cudajit_event *event);
CUDAJIT_API void cudajit_event_release(cudajit_event *event);

/* ---- Graphs --------------------------------------------------------------------------------- */

/* Between these two calls, the stream does not run the launches, copies, fills and calls that you
 * give it, but records them as a graph. Another stream joins the capture when it waits for an event
 * that was recorded in the capture. The first stream must then wait for that one's work too.
 *
 * A graph keeps the arguments of its launches, and keeps their modules alive. It does not keep
 * memory or images alive, and its copies read the memory when the graph runs. During a capture you
 * cannot wait for the stream or its events, allocate on it, or use it to copy an image. */
CUDAJIT_API cudajit_error *cudajit_capture_begin(cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_capture_end(cudajit_stream *stream, cudajit_graph **graph);
/* Queues all the work of the graph. A NULL stream means the default stream. */
CUDAJIT_API cudajit_error *cudajit_graph_launch(cudajit_graph *graph, cudajit_stream *stream);
CUDAJIT_API void cudajit_graph_release(cudajit_graph *graph);

/* ---- Textures and surfaces ------------------------------------------------------------------ */

typedef enum cudajit_format {
  CUDAJIT_FORMAT_F32 = 0,
  CUDAJIT_FORMAT_F16 = 1,
  CUDAJIT_FORMAT_U8 = 2,
  CUDAJIT_FORMAT_U16 = 3,
  CUDAJIT_FORMAT_U32 = 4,
  CUDAJIT_FORMAT_I8 = 5,
  CUDAJIT_FORMAT_I16 = 6,
  CUDAJIT_FORMAT_I32 = 7,
  /* Only tensor maps take these. */
  CUDAJIT_FORMAT_BF16 = 8,
  CUDAJIT_FORMAT_F64 = 9,
  CUDAJIT_FORMAT_U64 = 10,
  CUDAJIT_FORMAT_I64 = 11
} cudajit_format;

enum {
  CUDAJIT_IMAGE_LAYERED = 1,   /* depth is the number of layers */
  CUDAJIT_IMAGE_CUBEMAP = 2,   /* depth is the number of faces, six for each cube */
  CUDAJIT_IMAGE_GATHER = 4,    /* the image can be used with tex2Dgather */
  CUDAJIT_IMAGE_NORMALIZED = 8 /* for OpenCL: 8- and 16-bit integers are UNORM or SNORM */
};

typedef struct cudajit_image_desc {
  size_t struct_size;
  size_t width, height, depth; /* in texels, or 0 for a dimension that the image does not have */
  /* If this is NULL, the image gets its own storage, in a layout that suits sampling. Otherwise the
   * image is a 1D or 2D view of this device memory, which must outlive the image. */
  void *memory;
  size_t pitch;      /* the bytes from one row of a view to the next, or 0 for packed rows */
  uint32_t format;   /* a cudajit_format */
  uint32_t channels; /* 1 (the default), 2 or 4 */
  uint64_t flags;    /* CUDAJIT_IMAGE_ values */
} cudajit_image_desc;

typedef enum cudajit_edge {
  CUDAJIT_EDGE_CLAMP = 0,
  CUDAJIT_EDGE_BORDER = 1,
  CUDAJIT_EDGE_WRAP = 2, /* WRAP and MIRROR need normalised coordinates */
  CUDAJIT_EDGE_MIRROR = 3
} cudajit_edge;

typedef struct cudajit_sampler_desc {
  size_t struct_size;
  uint32_t edge[3];                /* a cudajit_edge for each axis */
  uint32_t interpolate;            /* nonzero: linear filtering instead of the nearest texel */
  uint32_t normalized_coordinates; /* nonzero: coordinates run from 0 to 1, not in texels */
  uint32_t normalized_values;      /* nonzero: read 8- and 16-bit integers as floats up to 1 */
  float border[4];
} cudajit_sampler_desc;

CUDAJIT_API cudajit_error *
cudajit_image_create(cudajit_device *device, const cudajit_image_desc *desc, cudajit_image **image);
/* These copy a whole image, which must have its own storage. The host buffer has packed rows. The
 * stream works as it does for cudajit_upload. */
CUDAJIT_API cudajit_error *cudajit_image_upload(cudajit_image *image, const void *from,
                                                cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_image_download(cudajit_image *image, void *to,
                                                  cudajit_stream *stream);
/* These give a cudaTextureObject_t and a cudaSurfaceObject_t, which you pass to a kernel with
 * cudajit_arg_u64. Each stays valid as long as the image. The sampler may be NULL. An image that is
 * a view cannot have a surface. */
CUDAJIT_API cudajit_error *
cudajit_image_texture(cudajit_image *image, const cudajit_sampler_desc *sampler, uint64_t *texture);
CUDAJIT_API cudajit_error *cudajit_image_surface(cudajit_image *image, uint64_t *surface);
CUDAJIT_API void cudajit_image_release(cudajit_image *image);

/* ---- Tensor maps ---------------------------------------------------------------------------- */

#define CUDAJIT_TENSOR_MAP_BYTES 128

/* Describes an array for the cp.async.bulk.tensor instructions. Dimension 0 is contiguous. */
typedef struct cudajit_tensor_desc {
  size_t struct_size;
  void *memory;     /* aligned to 16 bytes */
  uint64_t size[5]; /* in elements, or 0 for a dimension that the array does not have */
  /* pitch[i] is the bytes from one index of dimension i + 1 to the next. It must be a multiple of
   * 16. The default is a packed array. */
  uint64_t pitch[4];
  uint32_t box[5];         /* the elements that one instruction copies: 1 (the default) to 256 */
  uint32_t step[5];        /* copy every nth element: 1 (the default) to 8; step[0] must be 1 */
  uint32_t format;         /* a cudajit_format */
  uint32_t swizzle_bytes;  /* the swizzle pattern in shared memory: 0, 32, 64 or 128 */
  uint32_t prefetch_bytes; /* how much the L2 cache fetches at a time: 0, 64, 128 or 256 */
  uint32_t fill_with_nan;  /* nonzero: elements outside of the array are NaN instead of zero */
} cudajit_tensor_desc;

/* Writes a CUtensorMap of CUDAJIT_TENSOR_MAP_BYTES to `map`. Pass it with cudajit_arg_bytes to a
 * parameter that is `const __grid_constant__ CUtensorMap`. The device must be sm_90 or later. */
CUDAJIT_API cudajit_error *cudajit_tensor_map(cudajit_device *device,
                                              const cudajit_tensor_desc *desc, void *map);

/* ---- Modules -------------------------------------------------------------------------------- */

/* Loads a program onto a device. On a GPU, the driver turns it into machine code during this call.
 * Each module has its own copy of the global variables. */
CUDAJIT_API cudajit_error *cudajit_module_load(cudajit_device *device, cudajit_program *program,
                                               cudajit_module **module);
/* Works like cudajit_module_load, and caches the driver's machine code. The cache may be NULL. */
CUDAJIT_API cudajit_error *cudajit_module_load_cached(cudajit_device *device,
                                                      cudajit_program *program,
                                                      cudajit_cache *cache,
                                                      cudajit_module **module);
/* Takes programs that were compiled for different targets, and loads the one with the newest target
 * that this device and its driver can run. */
CUDAJIT_API cudajit_error *cudajit_module_load_best(cudajit_device *device,
                                                    cudajit_program *const *programs, size_t count,
                                                    cudajit_module **module);
/* Returns the program that was loaded. It stays valid as long as the module. */
CUDAJIT_API const cudajit_program *cudajit_module_program(const cudajit_module *module);
/* Looks up a kernel by any name that cudajit_program_find_kernel accepts. The kernel stays valid as
 * long as the module. */
CUDAJIT_API cudajit_error *cudajit_module_kernel(cudajit_module *module, const char *name,
                                                 cudajit_kernel **kernel);
/* Gives the device address of a global variable, for use with cudajit_upload and the other copy
 * functions. size may be NULL. */
CUDAJIT_API cudajit_error *cudajit_module_global(cudajit_module *module, const char *name,
                                                 void **memory, size_t *size);
/* Returns what the driver's assembler said as it loaded the PTX, such as each kernel's spills. The
 * log is empty for other devices and for a cubin. It is also empty if the driver found the code in
 * its own cache, which the environment variable CUDA_CACHE_DISABLE=1 prevents. */
CUDAJIT_API const char *cudajit_module_log(const cudajit_module *module);
/* Returns the module's CUmodule. */
CUDAJIT_API void *cudajit_module_native(const cudajit_module *module);
CUDAJIT_API void cudajit_module_release(cudajit_module *module);

/* Makes a copy of the program that also holds the driver's cubin for this GPU. On such a GPU, the
 * copy loads without being assembled again. On other GPUs, it loads from its PTX. */
CUDAJIT_API cudajit_error *cudajit_program_assemble(const cudajit_program *program,
                                                    cudajit_device *device,
                                                    cudajit_program **assembled);

/* ---- Launching ------------------------------------------------------------------------------ */

enum {
  /* Programmatic dependent launch: the kernel may start before the previous kernel of the stream
   * has finished, and calls cudaGridDependencySynchronize() before it reads that kernel's results.
   * This has no effect on devices other than sm_90 and later. */
  CUDAJIT_LAUNCH_DEPENDENT = 1
};

typedef struct cudajit_launch_desc {
  size_t struct_size;
  uint32_t grid[3];       /* in blocks. You must set x, and y and z default to 1. */
  uint32_t block[3];      /* in threads, with the same defaults */
  size_t shared_bytes;    /* dynamic shared memory, up to the maximum that the GPU has */
  cudajit_stream *stream; /* NULL means the default stream */
  /* The cluster size in blocks, for sm_90 and later. The default is the kernel's __cluster_dims__,
   * or no clusters if the kernel has none. */
  uint32_t cluster[3];
  uint32_t cooperative; /* nonzero: run all blocks at once, so the grid can synchronise */
  uint64_t flags;       /* CUDAJIT_LAUNCH_ values */
} cudajit_launch_desc;

/* One kernel argument. Create it with the cudajit_arg_ functions below. */
typedef struct cudajit_arg {
  uint32_t kind; /* a cudajit_kind */
  uint32_t size;
  union {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
    const void *pointer; /* a pointer argument, or the address of a CUDAJIT_KIND_BYTES value */
  } value;
} cudajit_arg;

#ifdef __cplusplus
#define CUDAJIT_CAST_(type, value) static_cast<type>(value)
#else
#define CUDAJIT_CAST_(type, value) ((type)(value))
#endif
#define CUDAJIT_ARG_(name, type, arg_kind, member, member_type)                                    \
  static inline cudajit_arg name(type value) {                                                     \
    cudajit_arg arg = {arg_kind, sizeof(type), {0}};                                               \
    arg.value.member = CUDAJIT_CAST_(member_type, value);                                          \
    return arg;                                                                                    \
  }
/* Each line defines a function such as cudajit_arg cudajit_arg_i32(int32_t value). Pass a bool with
 * cudajit_arg_i8. */
CUDAJIT_ARG_(cudajit_arg_i8, int8_t, CUDAJIT_KIND_INTEGER, i8, int8_t)
CUDAJIT_ARG_(cudajit_arg_u8, uint8_t, CUDAJIT_KIND_INTEGER, i8, int8_t)
CUDAJIT_ARG_(cudajit_arg_i16, int16_t, CUDAJIT_KIND_INTEGER, i16, int16_t)
CUDAJIT_ARG_(cudajit_arg_u16, uint16_t, CUDAJIT_KIND_INTEGER, i16, int16_t)
CUDAJIT_ARG_(cudajit_arg_i32, int32_t, CUDAJIT_KIND_INTEGER, i32, int32_t)
CUDAJIT_ARG_(cudajit_arg_u32, uint32_t, CUDAJIT_KIND_INTEGER, i32, int32_t)
CUDAJIT_ARG_(cudajit_arg_i64, int64_t, CUDAJIT_KIND_INTEGER, i64, int64_t)
CUDAJIT_ARG_(cudajit_arg_u64, uint64_t, CUDAJIT_KIND_INTEGER, i64, int64_t)
CUDAJIT_ARG_(cudajit_arg_f32, float, CUDAJIT_KIND_FLOAT, f32, float)
CUDAJIT_ARG_(cudajit_arg_f64, double, CUDAJIT_KIND_FLOAT, f64, double)
CUDAJIT_ARG_(cudajit_arg_pointer, const void *, CUDAJIT_KIND_POINTER, pointer, const void *)
/* The next three are for OpenCL kernels. cudajit_arg_local takes the size in bytes of the memory
 * for a __local pointer. cudajit_arg_sampler takes a descriptor, which may be NULL and is read
 * during the launch call. For cudajit_launch_unchecked, pass the address of the size_t, of the
 * image pointer, or of the descriptor pointer. */
CUDAJIT_ARG_(cudajit_arg_local, size_t, CUDAJIT_KIND_LOCAL, i64, int64_t)
CUDAJIT_ARG_(cudajit_arg_image, cudajit_image *, CUDAJIT_KIND_IMAGE, pointer, const void *)
CUDAJIT_ARG_(cudajit_arg_sampler, const cudajit_sampler_desc *, CUDAJIT_KIND_SAMPLER, pointer,
             const void *)
#undef CUDAJIT_ARG_
#undef CUDAJIT_CAST_

/* Passes a struct or vector by value. The launch call reads the bytes before it returns. */
static inline cudajit_arg cudajit_arg_bytes(const void *bytes, uint32_t size) {
  cudajit_arg arg = {CUDAJIT_KIND_BYTES, size, {0}};
  arg.value.pointer = bytes;
  return arg;
}

/* Checks the number, sizes and kinds of the arguments against the kernel's signature, and queues
 * the launch. */
CUDAJIT_API cudajit_error *cudajit_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                          const cudajit_arg *args, size_t arg_count);
/* args[i] points to the value of parameter i, as for cuLaunchKernel. This call does not check the
 * arguments, except for the values that a specialised kernel is bound to. */
CUDAJIT_API cudajit_error *cudajit_launch_unchecked(cudajit_kernel *kernel,
                                                    const cudajit_launch_desc *desc, void **args);

/* Suggests the block size with the highest occupancy, given the dynamic shared memory of a
 * block. */
CUDAJIT_API cudajit_error *cudajit_kernel_suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                                        uint32_t *threads);
/* Gives the number of blocks of this size that the device can run at once. That number is the
 * largest grid for a cooperative launch. */
CUDAJIT_API cudajit_error *cudajit_kernel_resident_blocks(cudajit_kernel *kernel, uint32_t threads,
                                                          size_t shared_bytes, uint32_t *blocks);
CUDAJIT_API const cudajit_kernel_info *cudajit_kernel_describe(const cudajit_kernel *kernel);

/* What a loaded kernel uses. Only an NVIDIA GPU tells the registers and the constant bytes, and the
 * CPU does not tell the local bytes. They are zero otherwise. */
typedef struct cudajit_kernel_usage {
  uint32_t registers;      /* of each thread */
  uint32_t local_bytes;    /* of each thread's stack, including spilled registers */
  uint32_t shared_bytes;   /* of static shared memory */
  uint32_t constant_bytes; /* of the __constant__ variables */
  uint32_t max_threads;    /* in the largest block that the kernel can run with */
} cudajit_kernel_usage;

CUDAJIT_API const cudajit_kernel_usage *cudajit_kernel_resources(const cudajit_kernel *kernel);
/* Asks a GPU to use this percentage of the most shared memory that a multiprocessor can have, and
 * the rest as L1 cache, while it runs the kernel. -1 leaves the choice to the driver again. This is
 * only a hint, and the other devices ignore it. */
CUDAJIT_API cudajit_error *cudajit_kernel_set_carveout(cudajit_kernel *kernel, int percent);
/* Returns the kernel's CUfunction. */
CUDAJIT_API void *cudajit_kernel_native(const cudajit_kernel *kernel);

/* ---- Plain C and C++ ------------------------------------------------------------------------ */

/* For the target "cpu", a source is plain C or C++ if its name ends in .c, .cpp, .cc or .cxx, or if
 * the option --language says so. You load such a program into this process as a library, without a
 * device. */

/* A function or variable of yours that the source declares and uses. Set `function` or `data`. */
typedef struct cudajit_symbol {
  const char *name; /* a C++ source must declare the symbol as extern "C" */
  cudajit_function function;
  const void *data;
} cudajit_symbol;

/* Loads the program and runs its static constructors. Each undefined name is looked up in `symbols`
 * first, and then among the C library's math, string, formatting and memory functions. A name that
 * is in neither causes CUDAJIT_ERROR_NOT_FOUND. */
CUDAJIT_API cudajit_error *cudajit_library_load(cudajit_program *program,
                                                const cudajit_symbol *symbols, size_t symbol_count,
                                                cudajit_library **library);
/* These look up a function or variable by any name that cudajit_program_find_kernel would accept.
 * They find a static or inline one only if it was a name expression of the compile. The results
 * stay valid as long as the library. size may be NULL. */
CUDAJIT_API cudajit_error *cudajit_library_function(cudajit_library *library, const char *name,
                                                    cudajit_function *function);
CUDAJIT_API cudajit_error *cudajit_library_variable(cudajit_library *library, const char *name,
                                                    void **memory, size_t *size);
/* Runs the static destructors, and unloads the library. */
CUDAJIT_API void cudajit_library_release(cudajit_library *library);

/* ---- Specialising --------------------------------------------------------------------------- */

typedef struct cudajit_binding {
  size_t index; /* the index of an integer or floating-point parameter, from 0 */
  cudajit_arg value;
} cudajit_binding;

typedef struct cudajit_specialize_desc {
  size_t struct_size;
  const char *kernel; /* any name that cudajit_program_find_kernel accepts */
  const cudajit_binding *bindings;
  size_t binding_count;
  uint32_t block[3]; /* the block size as for a launch, or zeros to allow any size */
  uint32_t unused;
  cudajit_cancel *cancel;
} cudajit_specialize_desc;

/* Optimises one kernel for fixed argument values, without parsing the source again. The program
 * must have been compiled with --keep-ir. The new program has that kernel and all the global
 * variables. The kernel keeps its name and its parameters, and computes the same results. A launch
 * with other values fails. */
CUDAJIT_API cudajit_error *cudajit_specialize(const cudajit_program *program,
                                              const cudajit_specialize_desc *desc,
                                              cudajit_program **specialized);

/* ---- Tuning --------------------------------------------------------------------------------- */

/* Device memory that the kernel writes. */
typedef struct cudajit_tune_output {
  void *memory;
  size_t size; /* in bytes */
  /* The right result, in host memory. If this is NULL, the first candidate that runs gives it. That
   * is the one with the first value of each parameter, if the constraints allow it. */
  const void *expected;
  /* An element may be off by this share of its own magnitude plus the output's mean magnitude. The
   * default is 1e-4 for F32, 1e-11 for F64, 4e-3 for F16, 3e-2 for BF16, and 0 for integers. */
  double tolerance;
  uint32_t format; /* a cudajit_format */
  uint32_t unused;
} cudajit_tune_output;

/* What a __device__ or __constant__ variable of each candidate starts with. */
typedef struct cudajit_tune_global {
  const char *name;
  const void *data;
  size_t size;
} cudajit_tune_global;

typedef enum cudajit_outcome {
  CUDAJIT_TRIAL_PASSED = 0,
  CUDAJIT_TRIAL_FAILED_TO_COMPILE = 1,
  CUDAJIT_TRIAL_FAILED_TO_RUN = 2,
  CUDAJIT_TRIAL_WRONG = 3
} cudajit_outcome;

typedef struct cudajit_trial {
  const char *settings;      /* "TILE=32 UNROLL=4" */
  const char *const *values; /* one for each parameter */
  const char *message;       /* why it did not pass, or "" */
  double milliseconds;       /* of one launch, or 0 if it did not pass */
  cudajit_outcome outcome;
  cudajit_kernel_usage usage;
} cudajit_trial;

/* A candidate has one value of each parameter, and is compiled with those as macros. Expressions
 * are C's for integers, with min and max, and may name the parameters whose values are integers. */
typedef struct cudajit_tune_desc {
  size_t struct_size;
  /* Its target defaults to the device's. Its cache keeps the winner, and its cancel token stops the
   * search. Several threads may call its include callback at once. */
  const cudajit_compile_desc *compile;
  const char *kernel; /* "blur", "sum<float, TILE>", or NULL if the source has only one */
  const char *const *parameters; /* each like "TILE=16,32,64" */
  size_t parameter_count;
  const char *const *constraints; /* expressions that must hold, like "TILE % WIDTH == 0" */
  size_t constraint_count;
  /* The grid has enough tiles to cover this size. You must set x, and y and z default to 1. */
  uint64_t size[3];
  const char *block;        /* up to three expressions: "WIDTH, HEIGHT" */
  const char *tile;         /* how much of the size one block covers; the default is `block` */
  const char *shared_bytes; /* an expression for the dynamic shared memory, or NULL */
  /* These are checked as by cudajit_launch, except that a 64-bit number is converted to the type of
   * its parameter if it fits. */
  const cudajit_arg *args;
  size_t arg_count;
  /* List all memory that the kernel writes. Every launch starts from its present contents, and it
   * has those contents again when the call returns. */
  const cudajit_tune_output *outputs;
  size_t output_count;
  const cudajit_tune_global *globals;
  size_t global_count;
  /* Whatever else the best candidate depends on, such as "depth 4096". The cache keeps a winner for
   * each device, size and problem, and does not look at the arguments. */
  const char *problem;
  /* The default is a quarter of the candidates, but from 16 to 256. SIZE_MAX tries them all. */
  size_t max_trials;
  size_t threads; /* that compile; the default is one for each core */
  /* This is called on your thread after each trial. */
  void (*progress)(void *context, const cudajit_trial *trial, size_t done, size_t total);
  void *context;
} cudajit_tune_desc;

/* All of this stays valid until you release the tuning. */
typedef struct cudajit_tuning {
  cudajit_kernel *kernel;            /* the winner, ready to launch */
  const cudajit_launch_desc *launch; /* its grid, block and shared memory */
  cudajit_module *module;
  const cudajit_trial *best;
  const cudajit_trial *const *trials; /* in the order in which they ran */
  size_t trial_count;                 /* 0 if the winner came from the cache */
  size_t candidate_count;             /* that meet the constraints and fit the device's blocks */
} cudajit_tuning;

/* Finds the fastest candidate that gives the right output. One that fails to compile or launch, or
 * gives another output, is reported and skipped. If none passes, the call returns the first one's
 * error. A fault that costs a GPU its context ends the search with CUDAJIT_ERROR_KERNEL_FAULT; the
 * cache's folder remembers that candidate, and a later search skips it. */
CUDAJIT_API cudajit_error *cudajit_tune(cudajit_device *device, const cudajit_tune_desc *desc,
                                        cudajit_tuning **tuning);
CUDAJIT_API void cudajit_tuning_release(cudajit_tuning *tuning);

#ifdef __cplusplus
}
#endif

#endif
