# dist/bindgen.py made this file from cudajit.h, which documents each name.
# fmt: off
import ctypes as c
from typing import Any

CUDAJIT_OK = 0
CUDAJIT_ERROR_INVALID_ARGUMENT = 1
CUDAJIT_ERROR_OUT_OF_MEMORY = 2
CUDAJIT_ERROR_NOT_FOUND = 3
CUDAJIT_ERROR_LIMIT = 4
CUDAJIT_ERROR_UNSUPPORTED = 5
CUDAJIT_ERROR_OPTION = 20
CUDAJIT_ERROR_TARGET = 21
CUDAJIT_ERROR_COMPILE = 22
CUDAJIT_ERROR_CANCELLED = 23
CUDAJIT_ERROR_BAD_PROGRAM = 24
CUDAJIT_ERROR_CRASHED = 25
CUDAJIT_ERROR_CACHE = 26
CUDAJIT_ERROR_NO_DRIVER = 40
CUDAJIT_ERROR_STUB_DRIVER = 41
CUDAJIT_ERROR_NO_DEVICE = 42
CUDAJIT_ERROR_DRIVER_TOO_OLD = 43
CUDAJIT_ERROR_DRIVER = 44
CUDAJIT_ERROR_LAUNCH_SIZE = 60
CUDAJIT_ERROR_LAUNCH_ARGUMENT = 61
CUDAJIT_ERROR_KERNEL_FAULT = 62
CUDAJIT_SEVERITY_NOTE = 1
CUDAJIT_SEVERITY_WARNING = 2
CUDAJIT_SEVERITY_ERROR = 3
CUDAJIT_CACHE_SHARED = 1
CUDAJIT_KIND_BYTES = 0
CUDAJIT_KIND_INTEGER = 1
CUDAJIT_KIND_FLOAT = 2
CUDAJIT_KIND_POINTER = 3
CUDAJIT_KIND_LOCAL = 4
CUDAJIT_KIND_IMAGE = 5
CUDAJIT_KIND_SAMPLER = 6
CUDAJIT_SPACE_GLOBAL = 1
CUDAJIT_SPACE_CONSTANT = 2
CUDAJIT_SPACE_MANAGED = 3
CUDAJIT_STREAM_NON_BLOCKING = 1
CUDAJIT_FORMAT_F32 = 0
CUDAJIT_FORMAT_F16 = 1
CUDAJIT_FORMAT_U8 = 2
CUDAJIT_FORMAT_U16 = 3
CUDAJIT_FORMAT_U32 = 4
CUDAJIT_FORMAT_I8 = 5
CUDAJIT_FORMAT_I16 = 6
CUDAJIT_FORMAT_I32 = 7
CUDAJIT_FORMAT_BF16 = 8
CUDAJIT_FORMAT_F64 = 9
CUDAJIT_FORMAT_U64 = 10
CUDAJIT_FORMAT_I64 = 11
CUDAJIT_IMAGE_LAYERED = 1
CUDAJIT_IMAGE_CUBEMAP = 2
CUDAJIT_IMAGE_GATHER = 4
CUDAJIT_IMAGE_NORMALIZED = 8
CUDAJIT_EDGE_CLAMP = 0
CUDAJIT_EDGE_BORDER = 1
CUDAJIT_EDGE_WRAP = 2
CUDAJIT_EDGE_MIRROR = 3
CUDAJIT_LAUNCH_DEPENDENT = 1
CUDAJIT_TRIAL_PASSED = 0
CUDAJIT_TRIAL_FAILED_TO_COMPILE = 1
CUDAJIT_TRIAL_FAILED_TO_RUN = 2
CUDAJIT_TRIAL_WRONG = 3
CUDAJIT_VERSION_MAJOR = 0
CUDAJIT_VERSION_MINOR = 1
CUDAJIT_VERSION_PATCH = 0
CUDAJIT_TENSOR_MAP_BYTES = 128
cudajit_function = c.CFUNCTYPE(None)
cudajit_include_fn = c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_char_p, c.POINTER(c.c_char_p), c.POINTER(c.c_size_t))

class cudajit_diagnostic(c.Structure):
    _fields_ = [
        ("file", c.c_char_p),
        ("message", c.c_char_p),
        ("line", c.c_uint32),
        ("column", c.c_uint32),
        ("severity", c.c_uint),
    ]

class cudajit_header(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("text", c.c_char_p),
        ("size", c.c_size_t),
    ]

class cudajit_compile_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("source", c.c_char_p),
        ("source_size", c.c_size_t),
        ("name", c.c_char_p),
        ("target", c.c_char_p),
        ("options", c.POINTER(c.c_char_p)),
        ("option_count", c.c_size_t),
        ("headers", c.POINTER(cudajit_header)),
        ("header_count", c.c_size_t),
        ("name_expressions", c.POINTER(c.c_char_p)),
        ("name_expression_count", c.c_size_t),
        ("include", cudajit_include_fn),
        ("include_context", c.c_void_p),
        ("cancel", c.c_void_p),
        ("cache", c.c_void_p),
        ("isolator", c.c_void_p),
    ]

class cudajit_option_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("short_name", c.c_char_p),
        ("value", c.c_char_p),
        ("help", c.c_char_p),
    ]

class cudajit_cache_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("folder", c.c_char_p),
        ("max_bytes", c.c_uint64),
        ("flags", c.c_uint64),
        ("get", c.CFUNCTYPE(c.c_void_p, c.c_void_p, c.c_char_p, c.POINTER(c.c_size_t))),
        ("put", c.CFUNCTYPE(c.c_int, c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t)),
        ("context", c.c_void_p),
    ]

class cudajit_cache_stats(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("hits", c.c_uint64),
        ("misses", c.c_uint64),
        ("outdated", c.c_uint64),
        ("damaged", c.c_uint64),
        ("unavailable", c.c_uint64),
        ("stores", c.c_uint64),
        ("failed_stores", c.c_uint64),
        ("evictions", c.c_uint64),
        ("last_errno", c.c_int64),
    ]

class cudajit_isolator_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("milliseconds", c.c_uint64),
        ("memory_bytes", c.c_uint64),
    ]

class cudajit_param_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("type", c.c_char_p),
        ("size", c.c_size_t),
        ("alignment", c.c_size_t),
        ("kind", c.c_uint),
        ("bound", c.c_void_p),
    ]

class cudajit_kernel_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("symbol", c.c_char_p),
        ("params", c.POINTER(c.POINTER(cudajit_param_info))),
        ("param_count", c.c_size_t),
        ("bound_block", c.c_uint32 * 3),
    ]

class cudajit_global_info(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("symbol", c.c_char_p),
        ("type", c.c_char_p),
        ("size", c.c_size_t),
        ("alignment", c.c_size_t),
        ("space", c.c_uint),
    ]

class cudajit_device_info(c.Structure):
    _fields_ = [
        ("id", c.c_char_p),
        ("name", c.c_char_p),
        ("target", c.c_char_p),
        ("memory_bytes", c.c_uint64),
        ("compute_major", c.c_uint32),
        ("compute_minor", c.c_uint32),
        ("driver_version", c.c_uint32),
        ("multiprocessors", c.c_uint32),
        ("warp_size", c.c_uint32),
        ("max_threads_per_block", c.c_uint32),
        ("max_block", c.c_uint32 * 3),
        ("max_grid", c.c_uint32 * 3),
        ("max_shared_bytes", c.c_uint32),
        ("shared_bytes_per_multiprocessor", c.c_uint32),
        ("cache_bytes", c.c_uint64),
        ("uuid", c.c_uint8 * 16),
    ]

class cudajit_region_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("to", c.c_void_p),
        ("from", c.c_void_p),
        ("to_device", c.c_void_p),
        ("from_device", c.c_void_p),
        ("row_bytes", c.c_size_t),
        ("rows", c.c_size_t),
        ("slices", c.c_size_t),
        ("to_pitch", c.c_size_t),
        ("from_pitch", c.c_size_t),
        ("to_slice_rows", c.c_size_t),
        ("from_slice_rows", c.c_size_t),
        ("stream", c.c_void_p),
    ]

class cudajit_stream_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("flags", c.c_uint32),
        ("priority", c.c_int32),
    ]

class cudajit_image_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("width", c.c_size_t),
        ("height", c.c_size_t),
        ("depth", c.c_size_t),
        ("memory", c.c_void_p),
        ("pitch", c.c_size_t),
        ("format", c.c_uint32),
        ("channels", c.c_uint32),
        ("flags", c.c_uint64),
    ]

class cudajit_sampler_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("edge", c.c_uint32 * 3),
        ("interpolate", c.c_uint32),
        ("normalized_coordinates", c.c_uint32),
        ("normalized_values", c.c_uint32),
        ("border", c.c_float * 4),
    ]

class cudajit_tensor_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("memory", c.c_void_p),
        ("size", c.c_uint64 * 5),
        ("pitch", c.c_uint64 * 4),
        ("box", c.c_uint32 * 5),
        ("step", c.c_uint32 * 5),
        ("format", c.c_uint32),
        ("swizzle_bytes", c.c_uint32),
        ("prefetch_bytes", c.c_uint32),
        ("fill_with_nan", c.c_uint32),
    ]

class cudajit_launch_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("grid", c.c_uint32 * 3),
        ("block", c.c_uint32 * 3),
        ("shared_bytes", c.c_size_t),
        ("stream", c.c_void_p),
        ("cluster", c.c_uint32 * 3),
        ("cooperative", c.c_uint32),
        ("flags", c.c_uint64),
    ]

class cudajit_arg_value(c.Union):
    _fields_ = [
        ("i8", c.c_int8),
        ("i16", c.c_int16),
        ("i32", c.c_int32),
        ("i64", c.c_int64),
        ("f32", c.c_float),
        ("f64", c.c_double),
        ("pointer", c.c_void_p),
    ]

class cudajit_arg(c.Structure):
    _fields_ = [
        ("kind", c.c_uint32),
        ("size", c.c_uint32),
        ("value", cudajit_arg_value),
    ]

class cudajit_kernel_usage(c.Structure):
    _fields_ = [
        ("registers", c.c_uint32),
        ("local_bytes", c.c_uint32),
        ("shared_bytes", c.c_uint32),
        ("constant_bytes", c.c_uint32),
        ("max_threads", c.c_uint32),
    ]

class cudajit_symbol(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("function", cudajit_function),
        ("data", c.c_void_p),
    ]

class cudajit_binding(c.Structure):
    _fields_ = [
        ("index", c.c_size_t),
        ("value", cudajit_arg),
    ]

class cudajit_specialize_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("kernel", c.c_char_p),
        ("bindings", c.POINTER(cudajit_binding)),
        ("binding_count", c.c_size_t),
        ("block", c.c_uint32 * 3),
        ("unused", c.c_uint32),
        ("cancel", c.c_void_p),
    ]

class cudajit_tune_output(c.Structure):
    _fields_ = [
        ("memory", c.c_void_p),
        ("size", c.c_size_t),
        ("expected", c.c_void_p),
        ("tolerance", c.c_double),
        ("format", c.c_uint32),
        ("unused", c.c_uint32),
    ]

class cudajit_tune_global(c.Structure):
    _fields_ = [
        ("name", c.c_char_p),
        ("data", c.c_void_p),
        ("size", c.c_size_t),
    ]

class cudajit_trial(c.Structure):
    _fields_ = [
        ("settings", c.c_char_p),
        ("values", c.POINTER(c.c_char_p)),
        ("message", c.c_char_p),
        ("milliseconds", c.c_double),
        ("outcome", c.c_uint),
        ("usage", cudajit_kernel_usage),
    ]

class cudajit_tune_desc(c.Structure):
    _fields_ = [
        ("struct_size", c.c_size_t),
        ("compile", c.POINTER(cudajit_compile_desc)),
        ("kernel", c.c_char_p),
        ("parameters", c.POINTER(c.c_char_p)),
        ("parameter_count", c.c_size_t),
        ("constraints", c.POINTER(c.c_char_p)),
        ("constraint_count", c.c_size_t),
        ("size", c.c_uint64 * 3),
        ("block", c.c_char_p),
        ("tile", c.c_char_p),
        ("shared_bytes", c.c_char_p),
        ("args", c.POINTER(cudajit_arg)),
        ("arg_count", c.c_size_t),
        ("outputs", c.POINTER(cudajit_tune_output)),
        ("output_count", c.c_size_t),
        ("globals", c.POINTER(cudajit_tune_global)),
        ("global_count", c.c_size_t),
        ("problem", c.c_char_p),
        ("max_trials", c.c_size_t),
        ("threads", c.c_size_t),
        ("progress", c.CFUNCTYPE(None, c.c_void_p, c.POINTER(cudajit_trial), c.c_size_t, c.c_size_t)),
        ("context", c.c_void_p),
    ]

class cudajit_tuning(c.Structure):
    _fields_ = [
        ("kernel", c.c_void_p),
        ("launch", c.POINTER(cudajit_launch_desc)),
        ("module", c.c_void_p),
        ("best", c.POINTER(cudajit_trial)),
        ("trials", c.POINTER(c.POINTER(cudajit_trial))),
        ("trial_count", c.c_size_t),
        ("candidate_count", c.c_size_t),
    ]

# Each function has its result, whether that is an error, and its parameters.
FUNCTIONS: dict[str, tuple[Any, bool, list[Any]]] = {
    "cudajit_version": (c.c_char_p, False, []),
    "cudajit_licenses": (c.c_char_p, False, []),
    "cudajit_ignore_environment": (None, False, []),
    "cudajit_error_code": (c.c_uint, False, [c.c_void_p]),
    "cudajit_error_message": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_error_driver_code": (c.c_int, False, [c.c_void_p]),
    "cudajit_error_log": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_error_diagnostic_count": (c.c_size_t, False, [c.c_void_p]),
    "cudajit_error_diagnostic": (c.POINTER(cudajit_diagnostic), False, [c.c_void_p, c.c_size_t]),
    "cudajit_error_free": (None, False, [c.c_void_p]),
    "cudajit_compile": (c.c_void_p, True, [c.POINTER(cudajit_compile_desc), c.POINTER(c.c_void_p)]),
    "cudajit_translate": (c.c_void_p, True, [c.POINTER(cudajit_compile_desc), c.POINTER(c.c_void_p)]),
    "cudajit_link": (c.c_void_p, True, [c.POINTER(c.c_void_p), c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_cancel_create": (c.c_void_p, True, [c.POINTER(c.c_void_p)]),
    "cudajit_cancel_request": (None, False, [c.c_void_p]),
    "cudajit_cancel_free": (None, False, [c.c_void_p]),
    "cudajit_option_at": (c.POINTER(cudajit_option_info), False, [c.c_size_t]),
    "cudajit_cache_open": (c.c_void_p, True, [c.POINTER(cudajit_cache_desc), c.POINTER(c.c_void_p)]),
    "cudajit_cache_statistics": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_cache_stats)]),
    "cudajit_cache_folder": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_cache_trim": (c.c_void_p, True, [c.c_void_p, c.c_uint64, c.POINTER(c.c_uint64), c.POINTER(c.c_uint64)]),
    "cudajit_cache_release": (None, False, [c.c_void_p]),
    "cudajit_isolator_create": (c.c_void_p, True, [c.POINTER(cudajit_isolator_desc), c.POINTER(c.c_void_p)]),
    "cudajit_isolator_release": (None, False, [c.c_void_p]),
    "cudajit_program_target": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_program_host_abi": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_program_ptx": (c.c_char_p, False, [c.c_void_p, c.POINTER(c.c_size_t)]),
    "cudajit_program_cubin": (c.c_void_p, False, [c.c_void_p, c.POINTER(c.c_size_t)]),
    "cudajit_program_opencl": (c.c_char_p, False, [c.c_void_p, c.POINTER(c.c_size_t)]),
    "cudajit_program_host_source": (c.c_char_p, False, [c.c_void_p, c.POINTER(c.c_size_t)]),
    "cudajit_program_log": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_program_diagnostic_count": (c.c_size_t, False, [c.c_void_p]),
    "cudajit_program_diagnostic": (c.POINTER(cudajit_diagnostic), False, [c.c_void_p, c.c_size_t]),
    "cudajit_program_kernel_count": (c.c_size_t, False, [c.c_void_p]),
    "cudajit_program_kernel": (c.POINTER(cudajit_kernel_info), False, [c.c_void_p, c.c_size_t]),
    "cudajit_program_global_count": (c.c_size_t, False, [c.c_void_p]),
    "cudajit_program_global": (c.POINTER(cudajit_global_info), False, [c.c_void_p, c.c_size_t]),
    "cudajit_program_find_kernel": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(c.POINTER(cudajit_kernel_info))]),
    "cudajit_program_find_global": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(c.POINTER(cudajit_global_info))]),
    "cudajit_program_dependency_count": (c.c_size_t, False, [c.c_void_p]),
    "cudajit_program_dependency": (c.c_char_p, False, [c.c_void_p, c.c_size_t]),
    "cudajit_program_save": (c.c_void_p, False, [c.c_void_p, c.POINTER(c.c_size_t)]),
    "cudajit_program_restore": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_program_import": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_program_release": (None, False, [c.c_void_p]),
    "cudajit_device_count": (c.c_void_p, True, [c.c_char_p, c.POINTER(c.c_size_t)]),
    "cudajit_device_open": (c.c_void_p, True, [c.c_char_p, c.POINTER(c.c_void_p)]),
    "cudajit_device_wrap_cuda": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_device_describe": (c.POINTER(cudajit_device_info), False, [c.c_void_p]),
    "cudajit_device_unused_memory": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_uint64)]),
    "cudajit_device_synchronize": (c.c_void_p, True, [c.c_void_p]),
    "cudajit_device_native": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_device_release": (None, False, [c.c_void_p]),
    "cudajit_driver_function": (c.c_void_p, True, [c.c_char_p, c.POINTER(cudajit_function)]),
    "cudajit_alloc": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_free": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_alloc_pinned": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_free_pinned": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_alloc_managed": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_stream_alloc": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_stream_free": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_register_host": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_unregister_host": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_upload": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    "cudajit_download": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    "cudajit_copy": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    "cudajit_fill": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_uint8, c.c_size_t, c.c_void_p]),
    "cudajit_copy_region": (c.c_void_p, True, [c.POINTER(cudajit_region_desc)]),
    "cudajit_stream_create": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_stream_create_with": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_stream_desc), c.POINTER(c.c_void_p)]),
    "cudajit_stream_wrap": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_stream_synchronize": (c.c_void_p, True, [c.c_void_p]),
    "cudajit_stream_query": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_int)]),
    "cudajit_stream_call": (c.c_void_p, True, [c.c_void_p, c.CFUNCTYPE(None, c.c_void_p), c.c_void_p]),
    "cudajit_stream_wait": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_stream_native": (c.c_void_p, False, [c.c_void_p]),
    "cudajit_stream_release": (None, False, [c.c_void_p]),
    "cudajit_event_create": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_event_record": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_event_query": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_int)]),
    "cudajit_event_synchronize": (c.c_void_p, True, [c.c_void_p]),
    "cudajit_event_elapsed": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.POINTER(c.c_double)]),
    "cudajit_event_native": (c.c_void_p, False, [c.c_void_p]),
    "cudajit_event_release": (None, False, [c.c_void_p]),
    "cudajit_capture_begin": (c.c_void_p, True, [c.c_void_p]),
    "cudajit_capture_end": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_graph_launch": (c.c_void_p, True, [c.c_void_p, c.c_void_p]),
    "cudajit_graph_release": (None, False, [c.c_void_p]),
    "cudajit_image_create": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_image_desc), c.POINTER(c.c_void_p)]),
    "cudajit_image_upload": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p]),
    "cudajit_image_download": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p]),
    "cudajit_image_texture": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_sampler_desc), c.POINTER(c.c_uint64)]),
    "cudajit_image_surface": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_uint64)]),
    "cudajit_image_release": (None, False, [c.c_void_p]),
    "cudajit_tensor_map": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_tensor_desc), c.c_void_p]),
    "cudajit_module_load": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_module_load_cached": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_module_load_best": (c.c_void_p, True, [c.c_void_p, c.POINTER(c.c_void_p), c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_module_program": (c.c_void_p, False, [c.c_void_p]),
    "cudajit_module_kernel": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(c.c_void_p)]),
    "cudajit_module_global": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(c.c_void_p), c.POINTER(c.c_size_t)]),
    "cudajit_module_log": (c.c_char_p, False, [c.c_void_p]),
    "cudajit_module_native": (c.c_void_p, False, [c.c_void_p]),
    "cudajit_module_release": (None, False, [c.c_void_p]),
    "cudajit_program_assemble": (c.c_void_p, True, [c.c_void_p, c.c_void_p, c.POINTER(c.c_void_p)]),
    "cudajit_launch": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_launch_desc), c.POINTER(cudajit_arg), c.c_size_t]),
    "cudajit_launch_unchecked": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_launch_desc), c.POINTER(c.c_void_p)]),
    "cudajit_kernel_suggest_block": (c.c_void_p, True, [c.c_void_p, c.c_size_t, c.POINTER(c.c_uint32)]),
    "cudajit_kernel_resident_blocks": (c.c_void_p, True, [c.c_void_p, c.c_uint32, c.c_size_t, c.POINTER(c.c_uint32)]),
    "cudajit_kernel_describe": (c.POINTER(cudajit_kernel_info), False, [c.c_void_p]),
    "cudajit_kernel_resources": (c.POINTER(cudajit_kernel_usage), False, [c.c_void_p]),
    "cudajit_kernel_set_carveout": (c.c_void_p, True, [c.c_void_p, c.c_int]),
    "cudajit_kernel_native": (c.c_void_p, False, [c.c_void_p]),
    "cudajit_library_load": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_symbol), c.c_size_t, c.POINTER(c.c_void_p)]),
    "cudajit_library_function": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(cudajit_function)]),
    "cudajit_library_variable": (c.c_void_p, True, [c.c_void_p, c.c_char_p, c.POINTER(c.c_void_p), c.POINTER(c.c_size_t)]),
    "cudajit_library_release": (None, False, [c.c_void_p]),
    "cudajit_specialize": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_specialize_desc), c.POINTER(c.c_void_p)]),
    "cudajit_tune": (c.c_void_p, True, [c.c_void_p, c.POINTER(cudajit_tune_desc), c.POINTER(c.POINTER(cudajit_tuning))]),
    "cudajit_tuning_release": (None, False, [c.POINTER(cudajit_tuning)]),
}
