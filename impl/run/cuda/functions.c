// Gives the host any function of the driver, as a pointer that it can call.
#include "base/error.h"
#include "base/os/path_text.h"
#include "base/os/thread.h"
#include "run/cuda/cuda.h"

#include <errno.h>
#include <string.h>

static int prepare_callback(uintptr_t *function) {
  return cj_library_callback_gate(function) ? 0 : CU_OUT_OF_MEMORY;
}

// A CUgraphNodeParams begins with the node's type.
static int refuse_host_node(uintptr_t *parameters) { // NOLINT(readability-non-const-parameter)
  enum { HOST_NODE = 3 };
  const int *type = (const int *)*parameters; // NOLINT(performance-no-int-to-ptr)
  return type && *type == HOST_NODE ? CU_NOT_SUPPORTED : 0;
}

// In a static program the driver cannot call the host's functions directly, nor the host the
// driver's. These are the driver's functions that take or give a function. The first entry that a
// name starts with applies.
#define PREPARE(function, index)                                                                   \
  .rules = {CJ_DRIVER_REFUSALS, function, index, cj_cuda_restore_context}
static const char use_this_call[] = "get each function with cudajit_driver_function";
static const char capture_instead[] = "capture cuLaunchHostFunc into the graph instead";
static const struct {
  const char *start;
  const char *remedy; // set if a static program cannot use the function
  cj_gate_rules rules;
} special[] = {
    {"cuLaunchHostFunc", PREPARE(prepare_callback, 1)},
    {"cuStreamAddCallback", PREPARE(prepare_callback, 1)},
    {"cuDeviceRegisterAsyncNotification", PREPARE(prepare_callback, 1)},
    {"cuLogsRegisterCallback", PREPARE(prepare_callback, 0)},
    {"cuUserObjectCreate", PREPARE(prepare_callback, 2)},
    {"cuOccupancyMaxPotentialBlockSize", PREPARE(prepare_callback, 3)},
    {"cuGraphAddNode_v2", PREPARE(refuse_host_node, 5)},
    {"cuGraphAddNode", PREPARE(refuse_host_node, 4)},
    {"cuGraphNodeSetParams", PREPARE(refuse_host_node, 1)},
    {"cuGraphExecNodeSetParams", PREPARE(refuse_host_node, 2)},
    {"cuGraphAddHostNode", .remedy = capture_instead},
    {"cuGraphHostNodeSetParams", .remedy = capture_instead},
    {"cuGraphExecHostNodeSetParams", .remedy = capture_instead},
    {"cuGetProcAddress", .remedy = use_this_call},
    {"cuGetExportTable", .remedy = use_this_call},
    {"cuCoredumpRegister", .remedy = "link the program dynamically"},
    {"nvPTXCompilerSet", .remedy = "link the program dynamically"},
    {"nvPTXCompiler", .rules = {CJ_DRIVER_REFUSALS, .prepare = NULL}},
    {"", PREPARE(NULL, 0)},
};

// The driver's assembler is a library of its own, which lies beside the driver's.
static cudajit_error *open_assembler(const cj_library **library) {
  static cj_lock lock;
  static cj_library assembler;
  const char *driver = cj_driver_path();
  cj_buffer path = {0};
  cj_buffer_printf(&path, "%.*s" CJ_ASSEMBLER_LIBRARY, (int)cj_folder_length(driver), driver);
  cudajit_error *error = path.failed ? cj_out_of_memory() : NULL;
  const char *why = "";
  cj_lock_take(&lock);
  if (!error && (!assembler.handle || cj_driver_part_is_inherited(&assembler)) &&
      !cj_library_open(path.data, &assembler, &why))
    error = cj_error(CUDAJIT_ERROR_NOT_FOUND, "the NVIDIA driver has no assembler (%s)", why);
  cj_lock_give(&lock);
  cj_buffer_free(&path);
  *library = &assembler;
  return error;
}

static bool starts_with(const char *name, const char *start) {
  return strncmp(name, start, strlen(start)) == 0;
}

cudajit_error *cudajit_driver_function(const char *name, cudajit_function *function) {
  CJ_RESULT(function);
  CJ_REQUIRE(name);
  bool assembles = starts_with(name, "nvPTXCompiler");
  bool needs_start = !assembles && strcmp(name, "cuDriverGetVersion") != 0;
  CJ_TRY(needs_start ? cj_driver_load() : cj_driver_open());
  const cj_library *library = &cj_driver_library;
  if (assembles) CJ_TRY(open_assembler(&library));
  cudajit_function found = NULL;
  // The lookup would also find the functions of the libraries that the driver needs.
  int failure = assembles || starts_with(name, "cu")
                    ? cj_library_bind(library, name, (void *)&found)
                    : ENOENT;
  if (failure == ENOENT)
    return cj_error(CUDAJIT_ERROR_NOT_FOUND, "the NVIDIA driver has no function '%s'", name);
  CJ_TRY(cj_driver_check(cj_driver_result(failure), "find the driver's function", NULL));

  size_t i = 0;
  while (!starts_with(name, special[i].start)) i++;
  if (special[i].remedy && cj_library_is_foreign(library))
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "a static program cannot call %s; %s", name,
                    special[i].remedy);
  if (!cj_library_gate(library, &special[i].rules, (void *)&found))
    return cj_error(CUDAJIT_ERROR_LIMIT,
                    "cannot get %s: this static program uses too many different driver functions "
                    "and callbacks",
                    name);
  *function = found;
  return NULL;
}
