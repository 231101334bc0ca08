// Gives the host any function of the driver, as a pointer that it can call.
#include "base/error.h"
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
    {"", PREPARE(NULL, 0)},
};

cudajit_error *cudajit_driver_function(const char *name, cudajit_function *function) {
  CJ_RESULT(function);
  CJ_REQUIRE(name);
  CJ_TRY(cj_driver_load());
  cudajit_function found = NULL;
  // The lookup would also find the functions of the libraries that the driver needs.
  int failure = strncmp(name, "cu", 2) != 0
                    ? ENOENT
                    : cj_library_bind(&cj_driver_library, name, (void *)&found);
  if (failure == ENOENT)
    return cj_error(CUDAJIT_ERROR_NOT_FOUND, "the NVIDIA driver has no function '%s'", name);
  CJ_TRY(cj_driver_check(cj_driver_result(failure), "find the driver's function", NULL));

  size_t i = 0;
  while (strncmp(name, special[i].start, strlen(special[i].start)) != 0) i++;
  if (special[i].remedy && cj_library_is_foreign(&cj_driver_library))
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "a static program cannot call %s; %s", name,
                    special[i].remedy);
  if (!cj_library_gate(&cj_driver_library, &special[i].rules, (void *)&found))
    return cj_error(CUDAJIT_ERROR_LIMIT,
                    "cannot get %s: this static program uses too many different driver functions "
                    "and callbacks",
                    name);
  *function = found;
  return NULL;
}
