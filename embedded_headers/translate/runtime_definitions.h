#include <map>
#include <mutex>
#include <string>
#include <vector>

// One device serves the whole program. It is never closed, so static destructors can still use it.
struct cuda_state {
  struct allocation {
    size_t size;
    bool pinned;
  };
  std::recursive_mutex lock;
  cudajit_device *device = nullptr;
  std::map<const char *, allocation> allocations;
  std::map<const void *, void *> variables;
};
typedef std::lock_guard<std::recursive_mutex> cuda_guard;

inline cuda_state &cuda() {
  static cuda_state *state = new cuda_state;
  return *state;
}

struct cuda_failure {
  cudaError_t code;
  char message[512];
};
inline cuda_failure &cuda_last() {
  static thread_local cuda_failure last;
  return last;
}

inline cudaError_t cuda_fail(cudaError_t code, const char *message) {
  snprintf(cuda_last().message, sizeof cuda_last().message, "%s", message);
  return cuda_last().code = code;
}

inline cudaError_t cuda_check(cudajit_error *error) {
  if (!error) return cudaSuccess;
  cudaError_t code = cudaErrorUnknown;
  switch (cudajit_error_code(error)) {
  case CUDAJIT_ERROR_INVALID_ARGUMENT:
  case CUDAJIT_ERROR_LAUNCH_ARGUMENT:
    code = cudaErrorInvalidValue;
    break;
  case CUDAJIT_ERROR_OUT_OF_MEMORY:
    code = cudaErrorMemoryAllocation;
    break;
  case CUDAJIT_ERROR_LAUNCH_SIZE:
    code = cudaErrorInvalidConfiguration;
    break;
  case CUDAJIT_ERROR_NO_DRIVER:
  case CUDAJIT_ERROR_NO_DEVICE:
    code = cudaErrorNoDevice;
    break;
  case CUDAJIT_ERROR_KERNEL_FAULT:
    code = cudaErrorLaunchFailure;
    break;
  case CUDAJIT_ERROR_UNSUPPORTED:
    code = cudaErrorNotSupported;
    break;
  default:
    break;
  }
  cuda_fail(code, cudajit_error_message(error));
  cudajit_error_free(error);
  return code;
}

// Calls `work` with the device, which it opens at the first use.
template <class Work> cudaError_t cuda_on_device(Work work) {
  {
    cuda_guard guard(cuda().lock);
    const char *id = getenv("CUDAJIT_DEVICE");
    if (!cuda().device && cuda_check(cudajit_device_open(id && *id ? id : "any", &cuda().device)))
      return cuda_last().code;
  }
  return cuda_check(work(cuda().device));
}

inline cudaError_t cudaPeekAtLastError() { return cuda_last().code; }
inline cudaError_t cudaGetLastError() {
  cudaError_t code = cuda_last().code;
  cuda_last().code = cudaSuccess;
  return code;
}
inline const char *cudaGetErrorString(cudaError_t code) {
  return code && *cuda_last().message ? cuda_last().message
         : code                       ? cudaGetErrorName(code)
                                      : "no error";
}
inline const char *cudaGetErrorName(cudaError_t code) {
  switch (code) {
  case cudaSuccess:
    return "cudaSuccess";
  case cudaErrorInvalidValue:
    return "cudaErrorInvalidValue";
  case cudaErrorMemoryAllocation:
    return "cudaErrorMemoryAllocation";
  case cudaErrorInvalidConfiguration:
    return "cudaErrorInvalidConfiguration";
  case cudaErrorNoDevice:
    return "cudaErrorNoDevice";
  case cudaErrorInvalidDevice:
    return "cudaErrorInvalidDevice";
  case cudaErrorNotReady:
    return "cudaErrorNotReady";
  case cudaErrorLaunchFailure:
    return "cudaErrorLaunchFailure";
  case cudaErrorNotSupported:
    return "cudaErrorNotSupported";
  default:
    return "cudaErrorUnknown";
  }
}

inline cudaError_t cudaSetDevice(int index) {
  if (index)
    return cuda_fail(cudaErrorInvalidDevice, "there is only device 0; CUDAJIT_DEVICE chooses it");
  return cuda_on_device([](cudajit_device *) { return nullptr; });
}
inline cudaError_t cudaGetDevice(int *index) { return cudaSetDevice(*index = 0); }
inline cudaError_t cudaGetDeviceCount(int *count) {
  cudaError_t error = cudaSetDevice(0);
  *count = !error;
  return error;
}
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *to, int index) {
  *to = cudaDeviceProp();
  if (cudaError_t error = cudaSetDevice(index)) return error;
  const cudajit_device_info &info = *cudajit_device_describe(cuda().device);
  snprintf(to->name, sizeof to->name, "%s", info.name);
  to->totalGlobalMem = info.memory_bytes;
  to->sharedMemPerBlock = info.max_shared_bytes;
  to->totalConstMem = 65536;
  to->warpSize = (int)info.warp_size;
  to->maxThreadsPerBlock = (int)info.max_threads_per_block;
  for (int axis = 0; axis < 3; axis++)
    to->maxThreadsDim[axis] = (int)info.max_block[axis],
    to->maxGridSize[axis] = (int)info.max_grid[axis];
  to->major = (int)info.compute_major;
  to->minor = (int)info.compute_minor;
  to->multiProcessorCount = (int)info.multiprocessors;
  return cudaSuccess;
}
inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr which, int index) {
  cudaDeviceProp all;
  cudaError_t error = cudaGetDeviceProperties(&all, index);
  *value = which == cudaDevAttrMaxThreadsPerBlock        ? all.maxThreadsPerBlock
           : which == cudaDevAttrMaxSharedMemoryPerBlock ? (int)all.sharedMemPerBlock
           : which == cudaDevAttrWarpSize                ? all.warpSize
           : which == cudaDevAttrMultiProcessorCount     ? all.multiProcessorCount
           : which == cudaDevAttrComputeCapabilityMajor  ? all.major
                                                         : all.minor;
  return error;
}
inline cudaError_t cudaDeviceSynchronize() { return cuda_on_device(cudajit_device_synchronize); }
inline cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }

inline cudaError_t cuda_allocate(void **memory, size_t size, bool pinned) {
  cuda_guard guard(cuda().lock);
  cudaError_t error = cuda_on_device([&](cudajit_device *device) {
    return (pinned ? cudajit_alloc_pinned : cudajit_alloc)(device, size, memory);
  });
  if (!error && size) cuda().allocations[(const char *)*memory] = {size, pinned};
  return error;
}
inline cudaError_t cudaFree(void *memory) {
  if (!memory) return cudaSetDevice(0);
  cudaError_t earlier = cudaDeviceSynchronize();
  cuda_guard guard(cuda().lock);
  auto found = cuda().allocations.find((const char *)memory);
  if (found == cuda().allocations.end())
    return cuda_fail(cudaErrorInvalidValue, "that memory was not allocated");
  bool pinned = found->second.pinned;
  cuda().allocations.erase(found);
  cudaError_t error =
      cuda_check((pinned ? cudajit_free_pinned : cudajit_free)(cuda().device, memory));
  return error ? error : earlier;
}
inline cudaError_t cudaFreeHost(void *memory) { return cudaFree(memory); }
inline cudaError_t cudaDeviceReset() {
  cuda_guard guard(cuda().lock);
  while (!cuda().allocations.empty()) cudaFree((void *)cuda().allocations.begin()->first);
  cuda().variables.clear();
  return cudaDeviceSynchronize();
}

inline bool cuda_is_on_device(const void *address) {
  cuda_guard guard(cuda().lock);
  auto found = cuda().allocations.upper_bound((const char *)address);
  if (found == cuda().allocations.begin() || (--found)->second.pinned) return false;
  return (const char *)address < found->first + found->second.size;
}
inline cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind,
                                   cudaStream_t stream) {
  return cuda_on_device([&](cudajit_device *device) {
    bool up = cuda_is_on_device(to), down = cuda_is_on_device(from);
    if (up || down)
      return (!down ? cudajit_upload
              : up  ? cudajit_copy
                    : cudajit_download)(device, to, from, size, stream);
    cudajit_error *error = cudajit_device_synchronize(device);
    if (!error && size) memmove(to, from, size);
    return error;
  });
}
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  return cudaMemcpyAsync(to, from, size, kind);
}
inline cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  cudaError_t error = cudaSuccess;
  for (size_t y = 0; y < height && !error; y++)
    error = cudaMemcpy((char *)to + y * to_pitch, (const char *)from + y * from_pitch, width, kind);
  return error;
}
inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
  return cuda_on_device([&](cudajit_device *device) {
    if (cuda_is_on_device(to)) return cudajit_fill(device, to, (uint8_t)byte, size, stream);
    cudajit_error *error = cudajit_device_synchronize(device);
    if (!error && size) memset(to, byte, size);
    return error;
  });
}
inline cudaError_t cudaMemset(void *to, int byte, size_t size) {
  return cudaMemsetAsync(to, byte, size);
}

inline cudaError_t cuda_find(cuda_variable variable, size_t offset, size_t size, void **memory) {
  if (offset > variable.size || size > variable.size - offset)
    return cuda_fail(cudaErrorInvalidValue, "the copy does not fit the symbol");
  cuda_guard guard(cuda().lock);
  void *&copy = cuda().variables[variable.host];
  if (!copy && (cudaMalloc(&copy, variable.size) ||
                cudaMemcpy(copy, variable.host, variable.size, cudaMemcpyDefault)))
    return cuda_last().code;
  *memory = (char *)copy + offset;
  return cudaSuccess;
}

inline cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cuda_on_device(
      [&](cudajit_device *device) { return cudajit_stream_create(device, stream); });
}
inline cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
  return cudaStreamCreate(stream);
}
inline cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return stream ? cuda_check(cudajit_stream_synchronize(stream)) : cudaDeviceSynchronize();
}
inline cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return stream ? cuda_check(cudajit_stream_wait(stream, event)) : cudaEventSynchronize(event);
}
inline cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return cudajit_stream_release(stream), cudaSuccess;
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cuda_on_device(
      [&](cudajit_device *device) { return cudajit_event_create(device, event); });
}
inline cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
  return cudaEventCreate(event);
}
inline cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cuda_check(cudajit_event_record(event, stream));
}
inline cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return cuda_check(cudajit_event_synchronize(event));
}
inline cudaError_t cudaEventQuery(cudaEvent_t event) {
  int done = 0;
  cudaError_t error = cuda_check(cudajit_event_query(event, &done));
  return error || done ? error : cudaErrorNotReady;
}
inline cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  double time = 0;
  cudaError_t error = cuda_check(cudajit_event_elapsed(start, end, &time));
  *milliseconds = (float)time;
  return error;
}
inline cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return cudajit_event_release(event), cudaSuccess;
}

// One source file's kernels, which are compiled at the first launch.
struct cuda_program {
  struct kernel {
    const char *key, *name;
    std::vector<cuda_variable> hidden; // extra trailing arguments; empty means shared memory
  };
  cuda_program(const char *source, const char *options, std::vector<kernel> kernels)
      : source(source), options(std::string("--build-options=--language=cl  ") + options),
        kernels(kernels) {}

  cudajit_error *open(cudajit_device *device, const char *key, const kernel **found,
                      cudajit_kernel **opened) {
    cuda_guard guard(cuda().lock);
    if (!module) {
      const char *words[] = {options.c_str()};
      cudajit_compile_desc desc = {};
      desc.struct_size = sizeof desc;
      desc.source = source;
      desc.name = "kernels.cl";
      desc.target = cudajit_device_describe(device)->target;
      desc.options = words;
      desc.option_count = 1;
      cudajit_program *program;
      cudajit_error *error = cudajit_compile(&desc, &program);
      if (!error) error = cudajit_module_load(device, program, &module);
      cudajit_program_release(program);
      if (error) return error;
    }
    for (const kernel &each : kernels)
      if (each.key == key || !strcmp(each.name, key)) *found = &each;
    return cudajit_module_kernel(module, *found ? (*found)->name : key, opened);
  }

  const char *source;
  std::string options;
  std::vector<kernel> kernels;
  cudajit_module *module = nullptr;
};
static inline cuda_program &cuda_kernels();

template <class T> T cuda_unused() { return T(); }
template <long long> struct cuda_value;
namespace {
template <int, class...> struct cuda_instance {
  static char key[1];
};
template <int number, class... Arguments> char cuda_instance<number, Arguments...>::key[1];
} // namespace

// The launch configuration that stood between <<< and >>>.
struct cuda_launch {
  cuda_launch(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0)
      : desc{sizeof desc,
             {grid.x, grid.y, grid.z},
             {block.x, block.y, block.z},
             0,
             stream,
             {0, 0, 0},
             0},
        shared_bytes(shared_bytes) {}

  template <class... Arguments>
  void run(cuda_program &program, const char *key, const Arguments &...arguments) {
    // We print the error, because few programs check a launch, and one that fails here may have
    // worked under CUDA.
    if (start(program, key, {(void *)&arguments...}))
      fprintf(stderr, "a kernel was not launched: %s\n", cuda_last().message);
  }

  cudaError_t start(cuda_program &program, const char *key, std::vector<void *> values) {
    const cuda_program::kernel *found = nullptr;
    cudajit_kernel *kernel = nullptr;
    if (cuda_on_device(
            [&](cudajit_device *device) { return program.open(device, key, &found, &kernel); }))
      return cuda_last().code;
    std::vector<void *> variables(found->hidden.size());
    for (size_t i = 0; i < variables.size(); i++) {
      if (found->hidden[i].host && cuda_find(found->hidden[i], 0, 0, &variables[i]))
        return cuda_last().code;
      values.push_back(found->hidden[i].host ? (void *)&variables[i] : &shared_bytes);
    }
    return cuda_check(cudajit_launch_unchecked(kernel, &desc, values.data()));
  }

  cudajit_launch_desc desc;
  size_t shared_bytes;
};
