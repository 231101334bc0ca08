/* cudajit: compiles CUDA kernels at run time and runs them with only the NVIDIA driver installed.
 * SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 *
 *     cc app.c libcudajit.a -ldl -lpthread -lm
 *
 *     source --compile--> program --load--> module --> kernel --launch--> stream
 *
 * Compiling needs no device. A host that never compiles, links or specialises has no compiler.
 *
 * Rules that hold for every call:
 * - There is no init and no shutdown. The library never exits, prints or handles a signal.
 * - A call that can fail returns NULL, or an error that the caller frees. On failure its results
 *   are NULL or zero.
 * - A descriptor starts with struct_size: set it to sizeof the struct and zero the rest, for zero
 *   means the default. Later releases add fields at the end.
 * - A struct that the library hands out may grow too: reach each one through its own pointer.
 *   It lives, with its strings, as long as the handle it came from.
 * - Every handle may be used from any thread. Handles may be released in any order, and releasing
 *   NULL does nothing.
 * - The thread's current CUDA context is the same after a call as before it. */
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
typedef struct cudajit_image cudajit_image;
typedef struct cudajit_library cudajit_library;

/* ---- The release ---------------------------------------------------------------------------- */

/* The archive's CUDAJIT_VERSION. */
CUDAJIT_API const char *cudajit_version(void);

/* The licence notices of everything inside the archive, to pass on with your product. */
CUDAJIT_API const char *cudajit_licenses(void);

/* From now on the library reads no environment variable. A set-user-ID program never does. */
CUDAJIT_API void cudajit_ignore_environment(void);

/* Only the archive of this release defines this function, so a link with another one fails and
 * names it. Define CUDAJIT_NO_RELEASE_CHECK in a file that uses the header but not the archive. */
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

/* The values never change; later releases add more. */
typedef enum cudajit_code {
  CUDAJIT_OK = 0,
  CUDAJIT_ERROR_INVALID_ARGUMENT = 1, /* a NULL, a bad descriptor, a handle of another device */
  CUDAJIT_ERROR_OUT_OF_MEMORY = 2,    /* on the host or the device */
  CUDAJIT_ERROR_NOT_FOUND = 3,        /* no kernel, global or name expression of that name */
  CUDAJIT_ERROR_LIMIT = 4,            /* input past a stated limit */
  CUDAJIT_ERROR_UNSUPPORTED = 5,      /* this build, link mode or device cannot do it */

  CUDAJIT_ERROR_OPTION = 20,      /* an unknown option, or a bad value for one */
  CUDAJIT_ERROR_TARGET = 21,      /* an unknown target, or one that the device cannot run */
  CUDAJIT_ERROR_COMPILE = 22,     /* the source is at fault: see the log and the diagnostics */
  CUDAJIT_ERROR_CANCELLED = 23,   /* by cudajit_cancel_request */
  CUDAJIT_ERROR_BAD_PROGRAM = 24, /* bytes that are no saved program, or a damaged or newer one */
  CUDAJIT_ERROR_CRASHED = 25,     /* the compiler's own process, under an isolator */
  CUDAJIT_ERROR_CACHE = 26,       /* a folder that others can write to, or that cannot be trimmed */

  CUDAJIT_ERROR_NO_DRIVER = 40,
  CUDAJIT_ERROR_STUB_DRIVER = 41, /* the CUDA toolkit's link-time stub stands in its place */
  CUDAJIT_ERROR_NO_DEVICE = 42,
  CUDAJIT_ERROR_DRIVER_TOO_OLD = 43, /* for cudajit, or for the program's PTX version */
  CUDAJIT_ERROR_DRIVER = 44,         /* any other refusal: see the driver's code */

  CUDAJIT_ERROR_LAUNCH_SIZE = 60,     /* a grid, block or shared memory that does not fit */
  CUDAJIT_ERROR_LAUNCH_ARGUMENT = 61, /* arguments that do not match the kernel's signature */
  CUDAJIT_ERROR_KERNEL_FAULT = 62     /* a crash or a failed assert; a GPU's context is lost */
} cudajit_code;

typedef enum cudajit_severity {
  CUDAJIT_SEVERITY_NOTE = 1, /* adds to the warning or error before it */
  CUDAJIT_SEVERITY_WARNING = 2,
  CUDAJIT_SEVERITY_ERROR = 3
} cudajit_severity;

typedef struct cudajit_diagnostic {
  const char *file; /* "" when it has no place in the source */
  const char *message;
  uint32_t line;   /* from 1; 0 when unknown */
  uint32_t column; /* in bytes, from 1; 0 when unknown */
  cudajit_severity severity;
} cudajit_diagnostic;

/* These take NULL, and then give CUDAJIT_OK, "", 0 or NULL. */
CUDAJIT_API cudajit_code cudajit_error_code(const cudajit_error *error);
/* Names the cause and, where there is one, the remedy. */
CUDAJIT_API const char *cudajit_error_message(const cudajit_error *error);
/* The driver's own code (a CUresult, or OpenCL's), or 0. */
CUDAJIT_API int cudajit_error_driver_code(const cudajit_error *error);
/* After a failed compile: the errors and warnings as text with carets, and as data. */
CUDAJIT_API const char *cudajit_error_log(const cudajit_error *error);
CUDAJIT_API size_t cudajit_error_diagnostic_count(const cudajit_error *error);
CUDAJIT_API const cudajit_diagnostic *cudajit_error_diagnostic(const cudajit_error *error,
                                                               size_t index);
CUDAJIT_API void cudajit_error_free(cudajit_error *error);

/* ---- Compiling ------------------------------------------------------------------------------ */

/* A header held in memory. */
typedef struct cudajit_header {
  const char *name; /* as #include spells it: "util.h", "lib/util.h" */
  const char *text;
  size_t size; /* 0: the text ends with a NUL */
} cudajit_header;

/* Asked for each path that an #include could mean and that is not among the descriptor's
 * headers, before the disk is tried. To supply the file it sets *text and *size (0: the text ends
 * with a NUL) and returns nonzero; the text is copied before the next call. It may run on a thread
 * of the library's while cudajit_compile waits, and must return rather than throw or jump. */
typedef int (*cudajit_include_fn)(void *context, const char *name, const char **text, size_t *size);

typedef struct cudajit_compile_desc {
  size_t struct_size;
  const char *source; /* UTF-8; it and each header at most 256 MiB */
  size_t source_size; /* 0: the source ends with a NUL */
  /* The source's path in diagnostics; #include "..." looks in its folder. One that ends in .cl
   * is OpenCL C, and .clcpp is C++ for OpenCL. Default "source.cu". */
  const char *name;
  /* "sm_90", "sm_90a", "compute_75" (the same as sm_75), "native" (the first GPU), "cpu" (this
   * processor), "opencl" (any OpenCL device), or a device's own cudajit_device_info.target.
   * "+ptx87" at the end chooses the PTX version. An -arch option overrides it. Default "sm_75". */
  const char *target;
  /* In NVRTC's spelling: "-DN=4", "-I", "include", "--std=c++20". See cudajit_option_at. */
  const char *const *options;
  size_t option_count;
  const cudajit_header *headers;
  size_t header_count;
  /* Kernels and variables to instantiate and to find by this spelling: "reduce<float, 256>". */
  const char *const *name_expressions;
  size_t name_expression_count;
  cudajit_include_fn include;
  void *include_context;
  cudajit_cancel *cancel;
  cudajit_cache *cache;       /* to look in first, and to keep the program in */
  cudajit_isolator *isolator; /* to compile in another process */
} cudajit_compile_desc;

/* By default it compiles in this process and writes no file. Any number of threads may compile at
 * once. Release a cache or an isolator only when the calls that were given it have returned. */
CUDAJIT_API cudajit_error *cudajit_compile(const cudajit_compile_desc *desc,
                                           cudajit_program **program);

/* Turns CUDA into OpenCL C 1.2: it compiles for the target "opencl", and if the source has host
 * code it translates that too, for which it reads the system's headers. See cudajit_program_opencl
 * and cudajit_program_host_source. */
CUDAJIT_API cudajit_error *cudajit_translate(const cudajit_compile_desc *desc,
                                             cudajit_program **program);

/* Joins programs that were compiled with --relocatable-device-code=true for one GPU, and optimises
 * across them. A symbol that none or two of them define is a CUDAJIT_ERROR_COMPILE. */
CUDAJIT_API cudajit_error *cudajit_link(cudajit_program *const *programs, size_t count,
                                        cudajit_program **linked);

/* Once requested, from any thread, every compile that was or is given the token ends soon with
 * CUDAJIT_ERROR_CANCELLED. Free it when those compiles have returned. */
CUDAJIT_API cudajit_error *cudajit_cancel_create(cudajit_cancel **cancel);
CUDAJIT_API void cudajit_cancel_request(cudajit_cancel *cancel);
CUDAJIT_API void cudajit_cancel_free(cudajit_cancel *cancel);

typedef struct cudajit_option_info {
  const char *name;       /* "--define-macro" */
  const char *short_name; /* "-D", or "" */
  const char *value;      /* "NAME[=TEXT]", or "" when it takes none */
  const char *help;
} cudajit_option_info;

/* The options that cudajit_compile knows; NULL past the last. */
CUDAJIT_API const cudajit_option_info *cudajit_option_at(size_t index);

/* ---- The cache ------------------------------------------------------------------------------ */

/* Whatever goes wrong in a cache is a miss in its statistics, never a failure of a compile. The
 * environment variable CUDAJIT_CACHE=0 turns every cache off. */

#define CUDAJIT_CACHE_DEFAULT_BYTES (UINT64_C(1) << 30)

enum {
  CUDAJIT_CACHE_SHARED =
      1 /* trust a folder that other users can write to, and let them read ours */
};

typedef struct cudajit_cache_desc {
  size_t struct_size;
  /* By default $CUDAJIT_CACHE_DIR, $XDG_CACHE_HOME/cudajit or ~/.cache/cudajit. */
  const char *folder;
  uint64_t max_bytes; /* past it, the least recently used entries go */
  uint64_t flags;     /* CUDAJIT_CACHE_ values */
  /* A store of the host's, in place of a folder. A key is 64 hexadecimal digits. `get` returns
   * NULL, or bytes from malloc, which the library frees; `put` returns nonzero if it kept them, and
   * may be NULL. They run on the threads that compile, several at once. */
  void *(*get)(void *context, const char *key, size_t *size);
  int (*put)(void *context, const char *key, const void *bytes, size_t size);
  void *context;
} cudajit_cache_desc;

/* Since the handle was opened. */
typedef struct cudajit_cache_stats {
  size_t struct_size; /* set by the caller */
  uint64_t hits, misses;
  /* Of the misses: a header had changed; the entry was damaged or foreign; it could not be read, or
   * there is no folder. */
  uint64_t outdated, damaged, unavailable;
  uint64_t stores, failed_stores, evictions;
  int64_t last_errno; /* of the last read or store that failed */
} cudajit_cache_stats;

/* The descriptor may be NULL. The folder is made when it is first needed. */
CUDAJIT_API cudajit_error *cudajit_cache_open(const cudajit_cache_desc *desc,
                                              cudajit_cache **cache);
CUDAJIT_API cudajit_error *cudajit_cache_statistics(const cudajit_cache *cache,
                                                    cudajit_cache_stats *stats);
/* "" if it has none. */
CUDAJIT_API const char *cudajit_cache_folder(const cudajit_cache *cache);
/* Removes the least recently used entries of the folder down to that size, and gives what is left;
 * the results may be NULL. 0 clears it, and UINT64_MAX only measures. */
CUDAJIT_API cudajit_error *cudajit_cache_trim(cudajit_cache *cache, uint64_t max_bytes,
                                              uint64_t *entries, uint64_t *bytes);
CUDAJIT_API void cudajit_cache_release(cudajit_cache *cache);

/* ---- Isolation ------------------------------------------------------------------------------ */

/* Under an isolator, a compile that crashes is a CUDAJIT_ERROR_CRASHED, and one that passes a limit
 * a CUDAJIT_ERROR_LIMIT. It is no security boundary, and does nothing for kernels as they run. */

typedef struct cudajit_isolator_desc {
  size_t struct_size;
  uint64_t milliseconds; /* for each compile; 60,000 by default */
  uint64_t memory_bytes; /* likewise; 4 GiB by default */
} cudajit_isolator_desc;

/* Forks a helper process, so it is cheapest while the host is small. The descriptor may be NULL. */
CUDAJIT_API cudajit_error *cudajit_isolator_create(const cudajit_isolator_desc *desc,
                                                   cudajit_isolator **isolator);
CUDAJIT_API void cudajit_isolator_release(cudajit_isolator *isolator);

/* ---- Programs ------------------------------------------------------------------------------- */

typedef enum cudajit_kind {
  CUDAJIT_KIND_BYTES = 0,   /* a struct, union or vector; as an argument, any value of the size */
  CUDAJIT_KIND_INTEGER = 1, /* signed or not; also bool and enums */
  CUDAJIT_KIND_FLOAT = 2,
  CUDAJIT_KIND_POINTER = 3, /* also references */
  CUDAJIT_KIND_LOCAL = 4,   /* these three are OpenCL's: a __local pointer, image2d_t, sampler_t */
  CUDAJIT_KIND_IMAGE = 5,
  CUDAJIT_KIND_SAMPLER = 6
} cudajit_kind;

typedef struct cudajit_param_info {
  const char *name; /* "" when it has none, or the program is stripped */
  const char *type; /* "const float *" */
  size_t size;
  size_t alignment;
  cudajit_kind kind;
  const void *bound; /* NULL, or the one value that a specialised kernel takes for it */
} cudajit_param_info;

typedef struct cudajit_kernel_info {
  const char *name;   /* as in the source: "ns::reduce<float, 256>" */
  const char *symbol; /* as in the PTX */
  const cudajit_param_info *const *params;
  size_t param_count;
  uint32_t bound_block[3]; /* zeros, or the one block that it is specialised or required for */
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

/* A program never changes. The functions that take an index give NULL past the last. */

/* The GPU and PTX version it was compiled for: "sm_90+ptx78". */
CUDAJIT_API const char *cudajit_program_target(const cudajit_program *program);
/* NUL-terminated, and empty unless it is for a GPU; size may be NULL. */
CUDAJIT_API const char *cudajit_program_ptx(const cudajit_program *program, size_t *size);
/* NULL, unless the program comes from cudajit_program_assemble. */
CUDAJIT_API const void *cudajit_program_cubin(const cudajit_program *program, size_t *size);

/* For the target "opencl", its source; and the C++ source of a whole program that was translated,
 * which holds the OpenCL and needs only this header and archive. Otherwise they are empty. */
CUDAJIT_API const char *cudajit_program_opencl(const cudajit_program *program, size_t *size);
CUDAJIT_API const char *cudajit_program_host_source(const cudajit_program *program, size_t *size);

/* Its warnings. */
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

/* The name is one of the compile's name expressions, a name as in the source, or a symbol.
 * Spacing does not matter. An overloaded name is an error that lists the candidates. */
CUDAJIT_API cudajit_error *cudajit_program_find_kernel(const cudajit_program *program,
                                                       const char *name,
                                                       const cudajit_kernel_info **kernel);
CUDAJIT_API cudajit_error *cudajit_program_find_global(const cudajit_program *program,
                                                       const char *name,
                                                       const cudajit_global_info **global);

/* The paths of the headers that the compile read from disk. */
CUDAJIT_API size_t cudajit_program_dependency_count(const cudajit_program *program);
CUDAJIT_API const char *cudajit_program_dependency(const cudajit_program *program, size_t index);

/* The saved form: versioned, checksummed, and opened by every later release. The bytes belong to
 * the program. Compile with --strip to keep source text, paths and parameter names out of them. */
CUDAJIT_API const void *cudajit_program_save(const cudajit_program *program, size_t *size);
/* Copies the bytes. The checksum finds damage, not forgery: a saved program is code. */
CUDAJIT_API cudajit_error *cudajit_program_restore(const void *bytes, size_t size,
                                                   cudajit_program **program);

CUDAJIT_API void cudajit_program_release(cudajit_program *program);

/* ---- Devices -------------------------------------------------------------------------------- */

/* The NVIDIA driver, release 450 (CUDA 11.0) or later, is opened at the first of these calls:
 * libcuda.so.1, or the library that the environment variable CUDAJIT_DRIVER names. OpenCL's
 * loader is opened only when one of its devices is asked for: libOpenCL.so.1, or CUDAJIT_OPENCL. */

typedef struct cudajit_device_info {
  const char *id;     /* opens it: "cuda:0" */
  const char *name;   /* "NVIDIA H100 80GB HBM3" */
  const char *target; /* the best for this GPU and its driver: "sm_90+ptx90" */
  uint64_t memory_bytes;
  uint32_t compute_major, compute_minor;
  uint32_t driver_version; /* of CUDA, 1000 * major + 10 * minor */
  uint32_t multiprocessors;
  uint32_t warp_size;
  uint32_t max_threads_per_block;
  uint32_t max_block[3];
  uint32_t max_grid[3];
  uint32_t max_shared_bytes; /* for one block, static and dynamic together */
} cudajit_device_info;

/* How many devices of a kind there are; the kinds are "cuda", "cpu" and "opencl". Having none is an
 * error that says why. */
CUDAJIT_API cudajit_error *cudajit_device_count(const char *kind, size_t *count);
/* The id is "cuda:N" or "opencl:N"; "cuda" and NULL mean the first GPU, "cpu" this machine's
 * processor, and "any" the first GPU or, if there is none, the processor. On the processor each
 * call has done its work when it returns, and a bad pointer in a kernel crashes the host unless it
 * was compiled with
 * --check. Work runs in the GPU's primary context, which the CUDA runtime and PyTorch use too; it
 * is made when first needed. */
CUDAJIT_API cudajit_error *cudajit_device_open(const char *id, cudajit_device **device);
/* Works in the host's CUcontext, or for NULL in the thread's current one. The host keeps that
 * context alive until the device and all that was made on it are released. */
CUDAJIT_API cudajit_error *cudajit_device_wrap_cuda(void *context, cudajit_device **device);
CUDAJIT_API const cudajit_device_info *cudajit_device_describe(const cudajit_device *device);
/* Waits for all its work. A kernel's fault and its printf output arrive here at the latest. */
CUDAJIT_API cudajit_error *cudajit_device_synchronize(cudajit_device *device);
/* Its CUcontext. */
CUDAJIT_API cudajit_error *cudajit_device_native(cudajit_device *device, void **context);
/* Free the device's memory first. */
CUDAJIT_API void cudajit_device_release(cudajit_device *device);

/* ---- Memory --------------------------------------------------------------------------------- */

/* Device memory is a plain pointer, and mixes with cudaMalloc's. A size of 0 gives NULL. */
CUDAJIT_API cudajit_error *cudajit_alloc(cudajit_device *device, size_t size, void **memory);
CUDAJIT_API cudajit_error *cudajit_free(cudajit_device *device, void *memory);
/* Page-locked host memory: copies of it are faster and overlap with kernels. */
CUDAJIT_API cudajit_error *cudajit_alloc_pinned(cudajit_device *device, size_t size, void **memory);
CUDAJIT_API cudajit_error *cudajit_free_pinned(cudajit_device *device, void *memory);

/* With a stream these are queued on it. With NULL they follow the work queued on the default
 * stream and on the streams of cudajit_stream_create, and are done when the call returns. */
CUDAJIT_API cudajit_error *cudajit_upload(cudajit_device *device, void *to, const void *from,
                                          size_t size, cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_download(cudajit_device *device, void *to, const void *from,
                                            size_t size, cudajit_stream *stream);
/* From device memory to device memory. */
CUDAJIT_API cudajit_error *cudajit_copy(cudajit_device *device, void *to, const void *from,
                                        size_t size, cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_fill(cudajit_device *device, void *to, uint8_t byte, size_t size,
                                        cudajit_stream *stream);

/* ---- Streams and events --------------------------------------------------------------------- */

CUDAJIT_API cudajit_error *cudajit_stream_create(cudajit_device *device, cudajit_stream **stream);
/* Uses the host's CUstream or cudaStream_t, which stays the host's. Launches and copies on a
 * stream that is capturing a graph are captured. */
CUDAJIT_API cudajit_error *cudajit_stream_wrap(cudajit_device *device, void *native,
                                               cudajit_stream **stream);
CUDAJIT_API cudajit_error *cudajit_stream_synchronize(cudajit_stream *stream);
/* Later work on the stream waits for the event. */
CUDAJIT_API cudajit_error *cudajit_stream_wait(cudajit_stream *stream, cudajit_event *event);
/* Its CUstream. */
CUDAJIT_API void *cudajit_stream_native(const cudajit_stream *stream);
CUDAJIT_API void cudajit_stream_release(cudajit_stream *stream);

CUDAJIT_API cudajit_error *cudajit_event_create(cudajit_device *device, cudajit_event **event);
/* A NULL stream is the default stream. */
CUDAJIT_API cudajit_error *cudajit_event_record(cudajit_event *event, cudajit_stream *stream);
/* Sets *done to whether the work before the event has finished, without waiting. */
CUDAJIT_API cudajit_error *cudajit_event_query(cudajit_event *event, int *done);
CUDAJIT_API cudajit_error *cudajit_event_synchronize(cudajit_event *event);
/* Waits for both recorded events and gives the time from one to the other. */
CUDAJIT_API cudajit_error *cudajit_event_elapsed(cudajit_event *start, cudajit_event *end,
                                                 double *milliseconds);
/* Its CUevent. */
CUDAJIT_API void *cudajit_event_native(const cudajit_event *event);
CUDAJIT_API void cudajit_event_release(cudajit_event *event);

/* ---- Textures and surfaces ------------------------------------------------------------------ */

typedef enum cudajit_format {
  CUDAJIT_FORMAT_F32 = 0,
  CUDAJIT_FORMAT_F16 = 1,
  CUDAJIT_FORMAT_U8 = 2,
  CUDAJIT_FORMAT_U16 = 3,
  CUDAJIT_FORMAT_U32 = 4,
  CUDAJIT_FORMAT_I8 = 5,
  CUDAJIT_FORMAT_I16 = 6,
  CUDAJIT_FORMAT_I32 = 7
} cudajit_format;

enum {
  CUDAJIT_IMAGE_LAYERED = 1,   /* depth counts layers */
  CUDAJIT_IMAGE_CUBEMAP = 2,   /* depth counts faces, six for each cube */
  CUDAJIT_IMAGE_GATHER = 4,    /* for tex2Dgather */
  CUDAJIT_IMAGE_NORMALIZED = 8 /* for OpenCL: 8- and 16-bit integers are UNORM or SNORM */
};

typedef struct cudajit_image_desc {
  size_t struct_size;
  size_t width, height, depth; /* in texels; 0 for a dimension that it does not have */
  /* NULL: the image has storage of its own, laid out for sampling. Otherwise it is a view, of one
   * or two dimensions, of this device memory, which must outlive it. */
  void *memory;
  size_t pitch;      /* the bytes from one row of that memory to the next; by default no gap */
  uint32_t format;   /* a cudajit_format */
  uint32_t channels; /* 1 (the default), 2 or 4 */
  uint64_t flags;    /* CUDAJIT_IMAGE_ values */
} cudajit_image_desc;

typedef enum cudajit_edge {
  CUDAJIT_EDGE_CLAMP = 0,
  CUDAJIT_EDGE_BORDER = 1,
  CUDAJIT_EDGE_WRAP = 2, /* these two need normalised coordinates */
  CUDAJIT_EDGE_MIRROR = 3
} cudajit_edge;

typedef struct cudajit_sampler_desc {
  size_t struct_size;
  uint32_t edge[3];                /* a cudajit_edge for each axis */
  uint32_t interpolate;            /* nonzero: linear filtering, not the nearest texel */
  uint32_t normalized_coordinates; /* nonzero: from 0 to 1, not in texels */
  uint32_t normalized_values;      /* nonzero: 8- and 16-bit integers read as floats up to 1 */
  float border[4];
} cudajit_sampler_desc;

CUDAJIT_API cudajit_error *
cudajit_image_create(cudajit_device *device, const cudajit_image_desc *desc, cudajit_image **image);
/* All of an image that has its own storage, as packed rows; the stream is as for cudajit_upload. */
CUDAJIT_API cudajit_error *cudajit_image_upload(cudajit_image *image, const void *from,
                                                cudajit_stream *stream);
CUDAJIT_API cudajit_error *cudajit_image_download(cudajit_image *image, void *to,
                                                  cudajit_stream *stream);
/* A cudaTextureObject_t or a cudaSurfaceObject_t, to pass with cudajit_arg_u64. It lives as long as
 * the image. The sampler may be NULL. A view has no surface. */
CUDAJIT_API cudajit_error *
cudajit_image_texture(cudajit_image *image, const cudajit_sampler_desc *sampler, uint64_t *texture);
CUDAJIT_API cudajit_error *cudajit_image_surface(cudajit_image *image, uint64_t *surface);
CUDAJIT_API void cudajit_image_release(cudajit_image *image);

/* ---- Modules -------------------------------------------------------------------------------- */

/* The driver turns the program into machine code here. Each module has its own globals. */
CUDAJIT_API cudajit_error *cudajit_module_load(cudajit_device *device, cudajit_program *program,
                                               cudajit_module **module);
/* The same, and keeps the driver's machine code in the cache, which may be NULL. */
CUDAJIT_API cudajit_error *cudajit_module_load_cached(cudajit_device *device,
                                                      cudajit_program *program,
                                                      cudajit_cache *cache,
                                                      cudajit_module **module);
/* Of programs compiled for several GPUs, loads the newest that this GPU and driver can run. */
CUDAJIT_API cudajit_error *cudajit_module_load_best(cudajit_device *device,
                                                    cudajit_program *const *programs, size_t count,
                                                    cudajit_module **module);
/* The program that was loaded; it lives as long as the module. */
CUDAJIT_API const cudajit_program *cudajit_module_program(const cudajit_module *module);
/* Names are those of cudajit_program_find_kernel. The kernel lives as long as the module. */
CUDAJIT_API cudajit_error *cudajit_module_kernel(cudajit_module *module, const char *name,
                                                 cudajit_kernel **kernel);
/* A global's device memory, for cudajit_upload and the like; size may be NULL. */
CUDAJIT_API cudajit_error *cudajit_module_global(cudajit_module *module, const char *name,
                                                 void **memory, size_t *size);
/* Its CUmodule. */
CUDAJIT_API void *cudajit_module_native(const cudajit_module *module);
CUDAJIT_API void cudajit_module_release(cudajit_module *module);

/* A copy of the program that also holds the driver's cubin for this GPU. It loads there without
 * being assembled again, and from its PTX elsewhere. */
CUDAJIT_API cudajit_error *cudajit_program_assemble(const cudajit_program *program,
                                                    cudajit_device *device,
                                                    cudajit_program **assembled);

/* ---- Launching ------------------------------------------------------------------------------ */

typedef struct cudajit_launch_desc {
  size_t struct_size;
  uint32_t grid[3];       /* in blocks; y and z default to 1, x has no default */
  uint32_t block[3];      /* in threads; likewise */
  size_t shared_bytes;    /* dynamic shared memory, up to all that the GPU has */
  cudajit_stream *stream; /* NULL: the default stream */
  uint32_t
      cluster[3]; /* in blocks, from sm_90; by default none, or the kernel's __cluster_dims__ */
  uint32_t cooperative; /* nonzero: all blocks run at once, so that the grid can synchronise */
} cudajit_launch_desc;

/* One argument, as the functions below make it. */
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
    const void *pointer; /* a pointer's value, or where the value of CUDAJIT_KIND_BYTES lies */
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
/* cudajit_arg cudajit_arg_i32(int32_t value), and so on. A bool is an i8. */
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
/* For OpenCL's kernels: the bytes of a __local pointer, an image, and a sampler, which is read
 * during the launch call and may be NULL. An unchecked launch takes the addresses of the same
 * values. */
CUDAJIT_ARG_(cudajit_arg_local, size_t, CUDAJIT_KIND_LOCAL, i64, int64_t)
CUDAJIT_ARG_(cudajit_arg_image, cudajit_image *, CUDAJIT_KIND_IMAGE, pointer, const void *)
CUDAJIT_ARG_(cudajit_arg_sampler, const cudajit_sampler_desc *, CUDAJIT_KIND_SAMPLER, pointer,
             const void *)
#undef CUDAJIT_ARG_
#undef CUDAJIT_CAST_

/* A struct or vector by value. Its bytes are read during the launch call. */
static inline cudajit_arg cudajit_arg_bytes(const void *bytes, uint32_t size) {
  cudajit_arg arg = {CUDAJIT_KIND_BYTES, size, {0}};
  arg.value.pointer = bytes;
  return arg;
}

/* Checks the arguments' count, sizes and kinds against the kernel's signature, and queues it. */
CUDAJIT_API cudajit_error *cudajit_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                          const cudajit_arg *args, size_t arg_count);
/* args[i] points to the value of parameter i, as for cuLaunchKernel. Of these, only the values that
 * a specialised kernel is bound to are checked. */
CUDAJIT_API cudajit_error *cudajit_launch_unchecked(cudajit_kernel *kernel,
                                                    const cudajit_launch_desc *desc, void **args);

/* The block size that keeps the most threads in flight, given a block's dynamic shared memory. */
CUDAJIT_API cudajit_error *cudajit_kernel_suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                                        uint32_t *threads);
/* How many such blocks the device runs at once: the largest grid of a cooperative launch. */
CUDAJIT_API cudajit_error *cudajit_kernel_resident_blocks(cudajit_kernel *kernel, uint32_t threads,
                                                          size_t shared_bytes, uint32_t *blocks);
CUDAJIT_API const cudajit_kernel_info *cudajit_kernel_describe(const cudajit_kernel *kernel);
/* Its CUfunction. */
CUDAJIT_API void *cudajit_kernel_native(const cudajit_kernel *kernel);

/* ---- Plain C and C++ ------------------------------------------------------------------------ */

/* A source that is compiled for the target "cpu" is plain C or C++ if its name ends in .c, .cpp,
 * .cc or .cxx, or with the option --language. It is loaded into this process, and needs no device.
 */

typedef void (*cudajit_function)(void); /* cast it to the function's own type */

/* Something of the host's that the source declares and uses. Set `function` or `data`. */
typedef struct cudajit_symbol {
  const char *name; /* in C++, declare it extern "C" */
  cudajit_function function;
  const void *data;
} cudajit_symbol;

/* Resolves names among the symbols, and then among the C library's math, string, formatting and
 * memory functions; one that is left is a CUDAJIT_ERROR_NOT_FOUND. Runs the static constructors. */
CUDAJIT_API cudajit_error *cudajit_library_load(cudajit_program *program,
                                                const cudajit_symbol *symbols, size_t symbol_count,
                                                cudajit_library **library);
/* Of what is not static or inline, or is a name expression. Names are as for
 * cudajit_program_find_kernel. The results live as long as the library; size may be NULL. */
CUDAJIT_API cudajit_error *cudajit_library_function(cudajit_library *library, const char *name,
                                                    cudajit_function *function);
CUDAJIT_API cudajit_error *cudajit_library_variable(cudajit_library *library, const char *name,
                                                    void **memory, size_t *size);
/* Runs the static destructors. */
CUDAJIT_API void cudajit_library_release(cudajit_library *library);

/* ---- Specialising --------------------------------------------------------------------------- */

typedef struct cudajit_binding {
  size_t index; /* of an integer or floating-point parameter, from 0 */
  cudajit_arg value;
} cudajit_binding;

typedef struct cudajit_specialize_desc {
  size_t struct_size;
  const char *kernel; /* named as for cudajit_program_find_kernel */
  const cudajit_binding *bindings;
  size_t binding_count;
  uint32_t block[3]; /* as for a launch; zeros leave it open */
  uint32_t unused;
  cudajit_cancel *cancel;
} cudajit_specialize_desc;

/* From a program that was compiled with --keep-ir, makes one that has that kernel, optimised for
 * those values, and all the globals. No source is parsed. The kernel keeps its name, its parameters
 * and its results, and refuses a launch with other values. */
CUDAJIT_API cudajit_error *cudajit_specialize(const cudajit_program *program,
                                              const cudajit_specialize_desc *desc,
                                              cudajit_program **specialized);

#ifdef __cplusplus
}
#endif

#endif
