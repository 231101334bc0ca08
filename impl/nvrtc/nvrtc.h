/* NVRTC's interface, served by libcudajit.a. Put this file's folder first on the include path and
 * link the archive in place of -lnvrtc. docs/from-nvrtc.md and docs/drop-in.md list the
 * differences. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception */
#ifndef CUDAJIT_NVRTC_H
#define CUDAJIT_NVRTC_H

#include <stdlib.h>

/* The archive defines only cudajit_ names, so it can share a process with the real NVRTC. Windows
 * has no archive. */
#if defined(CUDAJIT_NVRTC_SHARED) || defined(_WIN32)
#define CUDAJIT_NVRTC(name, parameters) name parameters
#else
#define CUDAJIT_NVRTC(name, parameters) name parameters __asm__("cudajit_" #name)
#endif
#ifndef CUDAJIT_API
#define CUDAJIT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  NVRTC_SUCCESS,
  NVRTC_ERROR_OUT_OF_MEMORY,
  NVRTC_ERROR_PROGRAM_CREATION_FAILURE,
  NVRTC_ERROR_INVALID_INPUT,
  NVRTC_ERROR_INVALID_PROGRAM,
  NVRTC_ERROR_INVALID_OPTION,
  NVRTC_ERROR_COMPILATION,
  NVRTC_ERROR_BUILTIN_OPERATION_FAILURE,
  NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION,
  NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION,
  NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID,
  NVRTC_ERROR_INTERNAL_ERROR,
  NVRTC_ERROR_TIME_FILE_WRITE_FAILED,
  NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED,
  NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED,
  NVRTC_ERROR_PCH_CREATE,
  NVRTC_ERROR_CANCELLED,
  NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED,
  NVRTC_ERROR_BUSY
} nvrtcResult;

/* NOLINTNEXTLINE(bugprone-reserved-identifier): programs name this struct */
typedef struct _nvrtcProgram *nvrtcProgram;

typedef struct {
  int available;
  size_t compressedSize;
  size_t uncompressedSize;
  int cudaVersionMajor;
  int cudaVersionMinor;
  unsigned numFiles;
} nvrtcBundledHeadersInfo;

#define NVRTC_INSTALL_HEADERS_SKIP_IF_EXISTS 0
#define NVRTC_INSTALL_HEADERS_FORCE_OVERWRITE 1
#define NVRTC_INSTALL_HEADERS_NO_WAIT 2

#define CUDAJIT_NVRTC_CALL(name, parameters) CUDAJIT_API nvrtcResult CUDAJIT_NVRTC(name, parameters)
CUDAJIT_API const char *CUDAJIT_NVRTC(nvrtcGetErrorString, (nvrtcResult result));
CUDAJIT_NVRTC_CALL(nvrtcVersion, (int *major, int *minor));
CUDAJIT_NVRTC_CALL(nvrtcGetNumSupportedArchs, (int *count));
CUDAJIT_NVRTC_CALL(nvrtcGetSupportedArchs, (int *architectures));

CUDAJIT_NVRTC_CALL(nvrtcCreateProgram,
                   (nvrtcProgram * program, const char *source, const char *name, int header_count,
                    const char *const *texts, const char *const *names));
CUDAJIT_NVRTC_CALL(nvrtcDestroyProgram, (nvrtcProgram * program));
CUDAJIT_NVRTC_CALL(nvrtcAddNameExpression, (nvrtcProgram program, const char *expression));
CUDAJIT_NVRTC_CALL(nvrtcSetFlowCallback,
                   (nvrtcProgram program, int (*callback)(void *, void *), void *payload));
CUDAJIT_NVRTC_CALL(nvrtcCompileProgram,
                   (nvrtcProgram program, int option_count, const char *const *options));

CUDAJIT_NVRTC_CALL(nvrtcGetLoweredName,
                   (nvrtcProgram program, const char *expression, const char **symbol));
CUDAJIT_NVRTC_CALL(nvrtcGetProgramLogSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetProgramLog, (nvrtcProgram program, char *log));
CUDAJIT_NVRTC_CALL(nvrtcGetPTXSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetPTX, (nvrtcProgram program, char *ptx));
/* The driver makes the cubin. Without a driver these fail, and the log says so. */
CUDAJIT_NVRTC_CALL(nvrtcGetCUBINSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetCUBIN, (nvrtcProgram program, char *cubin));

/* Only NVIDIA's library makes these formats. For a program that cudajit compiled, the size is 0. */
CUDAJIT_NVRTC_CALL(nvrtcGetLTOIRSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetLTOIR, (nvrtcProgram program, char *bytes));
CUDAJIT_NVRTC_CALL(nvrtcGetNVVMSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetNVVM, (nvrtcProgram program, char *bytes));
CUDAJIT_NVRTC_CALL(nvrtcGetOptiXIRSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetOptiXIR, (nvrtcProgram program, char *bytes));
CUDAJIT_NVRTC_CALL(nvrtcGetTileIRSize, (nvrtcProgram program, size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcGetTileIR, (nvrtcProgram program, char *bytes));

/* The headers are always built in, so installing them makes only empty folders. After a failure,
 * *log describes it until the thread's next call of one of these. log may be NULL. */
CUDAJIT_NVRTC_CALL(nvrtcGetBundledHeadersInfo, (nvrtcBundledHeadersInfo * info, const char **log));
CUDAJIT_NVRTC_CALL(nvrtcInstallBundledHeaders,
                   (const char *folder, unsigned flags, const char **log));
CUDAJIT_NVRTC_CALL(nvrtcRemoveBundledHeaders, (const char *folder, const char **log));

/* --pch keeps its headers in ordinary memory. These report no attempt and a size of 0. */
CUDAJIT_NVRTC_CALL(nvrtcGetPCHHeapSize, (size_t *size));
CUDAJIT_NVRTC_CALL(nvrtcSetPCHHeapSize, (size_t size));
CUDAJIT_NVRTC_CALL(nvrtcGetPCHCreateStatus, (nvrtcProgram program));
CUDAJIT_NVRTC_CALL(nvrtcGetPCHHeapSizeRequired, (nvrtcProgram program, size_t *size));
#undef CUDAJIT_NVRTC_CALL
#undef CUDAJIT_NVRTC

#ifdef __cplusplus
}

#if defined(NVRTC_GET_TYPE_NAME) && NVRTC_GET_TYPE_NAME
#include <cxxabi.h>
#include <string>
#include <typeinfo>

inline nvrtcResult nvrtcGetTypeName(const std::type_info &type, std::string *result) {
  char *name = abi::__cxa_demangle(type.name(), 0, 0, 0);
  if (!name) return NVRTC_ERROR_INTERNAL_ERROR;
  *result = name;
  free(name);
  return NVRTC_SUCCESS;
}

/* typeid drops const and references, so we pass the type as a template argument. */
template <class T> struct cudajit_named {};
template <class T> nvrtcResult nvrtcGetTypeName(std::string *result) {
  nvrtcResult status = nvrtcGetTypeName(typeid(cudajit_named<T>), result);
  if (status) return status;
  result->erase(result->find_last_not_of(' ', result->size() - 2) + 1)
      .erase(0, result->find('<') + 1);
  return NVRTC_SUCCESS;
}
#endif
#endif

#endif
