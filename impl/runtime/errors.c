// The thread's last error, and the names and texts of errors.
#include "runtime.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static _Thread_local cudaError_t last;
// The text stays after cudaGetLastError, because that is when a program asks for it.
static _Thread_local cudaError_t described;
static _Thread_local char description[1024];
static atomic_bool has_faulted;
static void (*_Atomic report_fault)(const char *message);

const char *cudaGetErrorName(cudaError_t error) {
  static const struct {
    cudaError_t code;
    const char *name;
  } names[] = {
#define NAME(code) {code, #code},
#include "error_names.h"
#undef NAME
  };
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (names[i].code == error) return names[i].name;
  return "unrecognized error code";
}

static const char *summary_of(cudaError_t error) {
  switch (error) {
  case cudaSuccess:
    return "no error";
  case cudaErrorInvalidValue:
    return "invalid argument";
  case cudaErrorMemoryAllocation:
    return "out of memory";
  case cudaErrorNotReady:
    return "device not ready";
  default:
    return cudaGetErrorName(error);
  }
}

const char *cudaGetErrorString(cudaError_t error) {
  return error && error == described ? description : summary_of(error);
}

cudaError_t cudaPeekAtLastError(void) { return last; }

cudaError_t cudaGetLastError(void) {
  cudaError_t error = last;
  last = cudaSuccess;
  return error;
}

cudaError_t cj_rt_repeat(cudaError_t fault) { return last = fault; }

cudaError_t cj_rt_fail(cudaError_t code, const char *format, ...) {
  last = described = code;
  int length = snprintf(description, sizeof description, "%s: ", summary_of(code));
  va_list args;
  va_start(args, format);
  vsnprintf(description + length, sizeof description - (size_t)length, format, args);
  va_end(args);
  return code;
}

static cudaError_t code_of(const cudajit_error *error) {
  // The run-time API numbers the driver's errors as the driver does.
  if (cudajit_error_driver_code(error) > 0) return (cudaError_t)cudajit_error_driver_code(error);
  const char *message = cudajit_error_message(error);
  switch (cudajit_error_code(error)) {
  case CUDAJIT_ERROR_OUT_OF_MEMORY:
    return cudaErrorMemoryAllocation;
  case CUDAJIT_ERROR_NOT_FOUND:
    return cudaErrorSymbolNotFound;
  case CUDAJIT_ERROR_UNSUPPORTED:
    return cudaErrorNotSupported;
  case CUDAJIT_ERROR_TARGET:
    return cudaErrorNoKernelImageForDevice;
  case CUDAJIT_ERROR_BAD_PROGRAM:
    return cudaErrorInvalidKernelImage;
  case CUDAJIT_ERROR_NO_DRIVER:
  case CUDAJIT_ERROR_DRIVER_TOO_OLD:
    return cudaErrorInsufficientDriver;
  case CUDAJIT_ERROR_NO_DEVICE:
    return cudaErrorNoDevice;
  case CUDAJIT_ERROR_LAUNCH_SIZE:
    return strstr(message, "cooperative") ? cudaErrorCooperativeLaunchTooLarge
                                          : cudaErrorInvalidConfiguration;
  case CUDAJIT_ERROR_KERNEL_FAULT:
    return strstr(message, ": assertion '") ? cudaErrorAssert : cudaErrorLaunchFailure;
  default:
    return cudaErrorInvalidValue;
  }
}

cudaError_t cj_rt_check(cj_rt_device *device, cudajit_error *error) {
  if (!error) return cudaSuccess;
  cudaError_t code = cj_rt_fail(code_of(error), "%s", cudajit_error_message(error));
  if (device && cudajit_error_code(error) == CUDAJIT_ERROR_KERNEL_FAULT) {
    device->fault = code;
    has_faulted = true;
    if (report_fault) report_fault(cudajit_error_message(error));
  }
  cudajit_error_free(error);
  return code;
}

static void print_fault(const char *message) { fprintf(stderr, "cudajit: %s\n", message); }

// Leaks are found when a module is unloaded.
static void finish_checks(void) {
  cudaDeviceReset();
  if (!has_faulted) return;
  fflush(NULL);
  _exit(1);
}

void cj_rt_report_faults(void) {
  if (!atomic_exchange(&report_fault, print_fault)) atexit(finish_checks);
}
