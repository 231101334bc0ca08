// dist/bindgen.py made this file from cudajit.h, which documents each name.
use core::ffi::{c_char, c_int, c_void};

pub const CUDAJIT_OK: u32 = 0;
pub const CUDAJIT_ERROR_INVALID_ARGUMENT: u32 = 1;
pub const CUDAJIT_ERROR_OUT_OF_MEMORY: u32 = 2;
pub const CUDAJIT_ERROR_NOT_FOUND: u32 = 3;
pub const CUDAJIT_ERROR_LIMIT: u32 = 4;
pub const CUDAJIT_ERROR_UNSUPPORTED: u32 = 5;
pub const CUDAJIT_ERROR_OPTION: u32 = 20;
pub const CUDAJIT_ERROR_TARGET: u32 = 21;
pub const CUDAJIT_ERROR_COMPILE: u32 = 22;
pub const CUDAJIT_ERROR_CANCELLED: u32 = 23;
pub const CUDAJIT_ERROR_BAD_PROGRAM: u32 = 24;
pub const CUDAJIT_ERROR_CRASHED: u32 = 25;
pub const CUDAJIT_ERROR_CACHE: u32 = 26;
pub const CUDAJIT_ERROR_NO_DRIVER: u32 = 40;
pub const CUDAJIT_ERROR_STUB_DRIVER: u32 = 41;
pub const CUDAJIT_ERROR_NO_DEVICE: u32 = 42;
pub const CUDAJIT_ERROR_DRIVER_TOO_OLD: u32 = 43;
pub const CUDAJIT_ERROR_DRIVER: u32 = 44;
pub const CUDAJIT_ERROR_LAUNCH_SIZE: u32 = 60;
pub const CUDAJIT_ERROR_LAUNCH_ARGUMENT: u32 = 61;
pub const CUDAJIT_ERROR_KERNEL_FAULT: u32 = 62;
pub const CUDAJIT_SEVERITY_NOTE: u32 = 1;
pub const CUDAJIT_SEVERITY_WARNING: u32 = 2;
pub const CUDAJIT_SEVERITY_ERROR: u32 = 3;
pub const CUDAJIT_CACHE_SHARED: u32 = 1;
pub const CUDAJIT_KIND_BYTES: u32 = 0;
pub const CUDAJIT_KIND_INTEGER: u32 = 1;
pub const CUDAJIT_KIND_FLOAT: u32 = 2;
pub const CUDAJIT_KIND_POINTER: u32 = 3;
pub const CUDAJIT_KIND_LOCAL: u32 = 4;
pub const CUDAJIT_KIND_IMAGE: u32 = 5;
pub const CUDAJIT_KIND_SAMPLER: u32 = 6;
pub const CUDAJIT_SPACE_GLOBAL: u32 = 1;
pub const CUDAJIT_SPACE_CONSTANT: u32 = 2;
pub const CUDAJIT_SPACE_MANAGED: u32 = 3;
pub const CUDAJIT_STREAM_NON_BLOCKING: u32 = 1;
pub const CUDAJIT_FORMAT_F32: u32 = 0;
pub const CUDAJIT_FORMAT_F16: u32 = 1;
pub const CUDAJIT_FORMAT_U8: u32 = 2;
pub const CUDAJIT_FORMAT_U16: u32 = 3;
pub const CUDAJIT_FORMAT_U32: u32 = 4;
pub const CUDAJIT_FORMAT_I8: u32 = 5;
pub const CUDAJIT_FORMAT_I16: u32 = 6;
pub const CUDAJIT_FORMAT_I32: u32 = 7;
pub const CUDAJIT_FORMAT_BF16: u32 = 8;
pub const CUDAJIT_FORMAT_F64: u32 = 9;
pub const CUDAJIT_FORMAT_U64: u32 = 10;
pub const CUDAJIT_FORMAT_I64: u32 = 11;
pub const CUDAJIT_IMAGE_LAYERED: u32 = 1;
pub const CUDAJIT_IMAGE_CUBEMAP: u32 = 2;
pub const CUDAJIT_IMAGE_GATHER: u32 = 4;
pub const CUDAJIT_IMAGE_NORMALIZED: u32 = 8;
pub const CUDAJIT_EDGE_CLAMP: u32 = 0;
pub const CUDAJIT_EDGE_BORDER: u32 = 1;
pub const CUDAJIT_EDGE_WRAP: u32 = 2;
pub const CUDAJIT_EDGE_MIRROR: u32 = 3;
pub const CUDAJIT_LAUNCH_DEPENDENT: u32 = 1;
pub const CUDAJIT_TRIAL_PASSED: u32 = 0;
pub const CUDAJIT_TRIAL_FAILED_TO_COMPILE: u32 = 1;
pub const CUDAJIT_TRIAL_FAILED_TO_RUN: u32 = 2;
pub const CUDAJIT_TRIAL_WRONG: u32 = 3;
pub const CUDAJIT_VERSION_MAJOR: u32 = 0;
pub const CUDAJIT_VERSION_MINOR: u32 = 1;
pub const CUDAJIT_VERSION_PATCH: u32 = 0;
pub const CUDAJIT_TENSOR_MAP_BYTES: u32 = 128;
pub type cudajit_code = u32;
pub type cudajit_severity = u32;
pub type cudajit_kind = u32;
pub type cudajit_space = u32;
pub type cudajit_format = u32;
pub type cudajit_edge = u32;
pub type cudajit_outcome = u32;
pub type cudajit_function = Option<unsafe extern "C" fn()>;
pub type cudajit_include_fn = Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char, text: *mut *const c_char, size: *mut usize) -> c_int>;
#[repr(C)] pub struct cudajit_error { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_cancel { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_cache { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_isolator { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_program { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_device { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_module { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_kernel { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_stream { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_event { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_graph { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_image { _private: [u8; 0] }
#[repr(C)] pub struct cudajit_library { _private: [u8; 0] }

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_diagnostic {
    pub file: *const c_char,
    pub message: *const c_char,
    pub line: u32,
    pub column: u32,
    pub severity: cudajit_severity,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_header {
    pub name: *const c_char,
    pub text: *const c_char,
    pub size: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_compile_desc {
    pub struct_size: usize,
    pub source: *const c_char,
    pub source_size: usize,
    pub name: *const c_char,
    pub target: *const c_char,
    pub options: *const *const c_char,
    pub option_count: usize,
    pub headers: *const cudajit_header,
    pub header_count: usize,
    pub name_expressions: *const *const c_char,
    pub name_expression_count: usize,
    pub include: cudajit_include_fn,
    pub include_context: *mut c_void,
    pub cancel: *mut cudajit_cancel,
    pub cache: *mut cudajit_cache,
    pub isolator: *mut cudajit_isolator,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_option_info {
    pub name: *const c_char,
    pub short_name: *const c_char,
    pub value: *const c_char,
    pub help: *const c_char,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_cache_desc {
    pub struct_size: usize,
    pub folder: *const c_char,
    pub max_bytes: u64,
    pub flags: u64,
    pub get: Option<unsafe extern "C" fn(context: *mut c_void, key: *const c_char, size: *mut usize) -> *mut c_void>,
    pub put: Option<unsafe extern "C" fn(context: *mut c_void, key: *const c_char, bytes: *const c_void, size: usize) -> c_int>,
    pub context: *mut c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_cache_stats {
    pub struct_size: usize,
    pub hits: u64,
    pub misses: u64,
    pub outdated: u64,
    pub damaged: u64,
    pub unavailable: u64,
    pub stores: u64,
    pub failed_stores: u64,
    pub evictions: u64,
    pub last_errno: i64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_isolator_desc {
    pub struct_size: usize,
    pub milliseconds: u64,
    pub memory_bytes: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_param_info {
    pub name: *const c_char,
    pub r#type: *const c_char,
    pub size: usize,
    pub alignment: usize,
    pub kind: cudajit_kind,
    pub bound: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_kernel_info {
    pub name: *const c_char,
    pub symbol: *const c_char,
    pub params: *const *const cudajit_param_info,
    pub param_count: usize,
    pub bound_block: [u32; 3],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_global_info {
    pub name: *const c_char,
    pub symbol: *const c_char,
    pub r#type: *const c_char,
    pub size: usize,
    pub alignment: usize,
    pub space: cudajit_space,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_device_info {
    pub id: *const c_char,
    pub name: *const c_char,
    pub target: *const c_char,
    pub memory_bytes: u64,
    pub compute_major: u32,
    pub compute_minor: u32,
    pub driver_version: u32,
    pub multiprocessors: u32,
    pub warp_size: u32,
    pub max_threads_per_block: u32,
    pub max_block: [u32; 3],
    pub max_grid: [u32; 3],
    pub max_shared_bytes: u32,
    pub shared_bytes_per_multiprocessor: u32,
    pub cache_bytes: u64,
    pub uuid: [u8; 16],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_region_desc {
    pub struct_size: usize,
    pub to: *mut c_void,
    pub from: *const c_void,
    pub to_device: *mut cudajit_device,
    pub from_device: *mut cudajit_device,
    pub row_bytes: usize,
    pub rows: usize,
    pub slices: usize,
    pub to_pitch: usize,
    pub from_pitch: usize,
    pub to_slice_rows: usize,
    pub from_slice_rows: usize,
    pub stream: *mut cudajit_stream,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_stream_desc {
    pub struct_size: usize,
    pub flags: u32,
    pub priority: i32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_image_desc {
    pub struct_size: usize,
    pub width: usize,
    pub height: usize,
    pub depth: usize,
    pub memory: *mut c_void,
    pub pitch: usize,
    pub format: u32,
    pub channels: u32,
    pub flags: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_sampler_desc {
    pub struct_size: usize,
    pub edge: [u32; 3],
    pub interpolate: u32,
    pub normalized_coordinates: u32,
    pub normalized_values: u32,
    pub border: [f32; 4],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_tensor_desc {
    pub struct_size: usize,
    pub memory: *mut c_void,
    pub size: [u64; 5],
    pub pitch: [u64; 4],
    pub r#box: [u32; 5],
    pub step: [u32; 5],
    pub format: u32,
    pub swizzle_bytes: u32,
    pub prefetch_bytes: u32,
    pub fill_with_nan: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_launch_desc {
    pub struct_size: usize,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub shared_bytes: usize,
    pub stream: *mut cudajit_stream,
    pub cluster: [u32; 3],
    pub cooperative: u32,
    pub flags: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union cudajit_arg_value {
    pub i8: i8,
    pub i16: i16,
    pub i32: i32,
    pub i64: i64,
    pub f32: f32,
    pub f64: f64,
    pub pointer: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_arg {
    pub kind: u32,
    pub size: u32,
    pub value: cudajit_arg_value,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_kernel_usage {
    pub registers: u32,
    pub local_bytes: u32,
    pub shared_bytes: u32,
    pub constant_bytes: u32,
    pub max_threads: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_symbol {
    pub name: *const c_char,
    pub function: cudajit_function,
    pub data: *const c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_binding {
    pub index: usize,
    pub value: cudajit_arg,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_specialize_desc {
    pub struct_size: usize,
    pub kernel: *const c_char,
    pub bindings: *const cudajit_binding,
    pub binding_count: usize,
    pub block: [u32; 3],
    pub unused: u32,
    pub cancel: *mut cudajit_cancel,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_tune_output {
    pub memory: *mut c_void,
    pub size: usize,
    pub expected: *const c_void,
    pub tolerance: f64,
    pub format: u32,
    pub unused: u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_tune_global {
    pub name: *const c_char,
    pub data: *const c_void,
    pub size: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_trial {
    pub settings: *const c_char,
    pub values: *const *const c_char,
    pub message: *const c_char,
    pub milliseconds: f64,
    pub outcome: cudajit_outcome,
    pub usage: cudajit_kernel_usage,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_tune_desc {
    pub struct_size: usize,
    pub compile: *const cudajit_compile_desc,
    pub kernel: *const c_char,
    pub parameters: *const *const c_char,
    pub parameter_count: usize,
    pub constraints: *const *const c_char,
    pub constraint_count: usize,
    pub size: [u64; 3],
    pub block: *const c_char,
    pub tile: *const c_char,
    pub shared_bytes: *const c_char,
    pub args: *const cudajit_arg,
    pub arg_count: usize,
    pub outputs: *const cudajit_tune_output,
    pub output_count: usize,
    pub globals: *const cudajit_tune_global,
    pub global_count: usize,
    pub problem: *const c_char,
    pub max_trials: usize,
    pub threads: usize,
    pub progress: Option<unsafe extern "C" fn(context: *mut c_void, trial: *const cudajit_trial, done: usize, total: usize)>,
    pub context: *mut c_void,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct cudajit_tuning {
    pub kernel: *mut cudajit_kernel,
    pub launch: *const cudajit_launch_desc,
    pub module: *mut cudajit_module,
    pub best: *const cudajit_trial,
    pub trials: *const *const cudajit_trial,
    pub trial_count: usize,
    pub candidate_count: usize,
}

extern "C" {
    pub fn cudajit_version() -> *const c_char;
    pub fn cudajit_licenses() -> *const c_char;
    pub fn cudajit_ignore_environment();
    pub fn cudajit_error_code(error: *const cudajit_error) -> cudajit_code;
    pub fn cudajit_error_message(error: *const cudajit_error) -> *const c_char;
    pub fn cudajit_error_driver_code(error: *const cudajit_error) -> c_int;
    pub fn cudajit_error_log(error: *const cudajit_error) -> *const c_char;
    pub fn cudajit_error_diagnostic_count(error: *const cudajit_error) -> usize;
    pub fn cudajit_error_diagnostic(error: *const cudajit_error, index: usize) -> *const cudajit_diagnostic;
    pub fn cudajit_error_free(error: *mut cudajit_error);
    pub fn cudajit_compile(desc: *const cudajit_compile_desc, program: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_translate(desc: *const cudajit_compile_desc, program: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_link(programs: *const *mut cudajit_program, count: usize, linked: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_cancel_create(cancel: *mut *mut cudajit_cancel) -> *mut cudajit_error;
    pub fn cudajit_cancel_request(cancel: *mut cudajit_cancel);
    pub fn cudajit_cancel_free(cancel: *mut cudajit_cancel);
    pub fn cudajit_option_at(index: usize) -> *const cudajit_option_info;
    pub fn cudajit_cache_open(desc: *const cudajit_cache_desc, cache: *mut *mut cudajit_cache) -> *mut cudajit_error;
    pub fn cudajit_cache_statistics(cache: *const cudajit_cache, stats: *mut cudajit_cache_stats) -> *mut cudajit_error;
    pub fn cudajit_cache_folder(cache: *const cudajit_cache) -> *const c_char;
    pub fn cudajit_cache_trim(cache: *mut cudajit_cache, max_bytes: u64, entries: *mut u64, bytes: *mut u64) -> *mut cudajit_error;
    pub fn cudajit_cache_release(cache: *mut cudajit_cache);
    pub fn cudajit_isolator_create(desc: *const cudajit_isolator_desc, isolator: *mut *mut cudajit_isolator) -> *mut cudajit_error;
    pub fn cudajit_isolator_release(isolator: *mut cudajit_isolator);
    pub fn cudajit_program_target(program: *const cudajit_program) -> *const c_char;
    pub fn cudajit_program_host_abi(program: *const cudajit_program) -> *const c_char;
    pub fn cudajit_program_ptx(program: *const cudajit_program, size: *mut usize) -> *const c_char;
    pub fn cudajit_program_cubin(program: *const cudajit_program, size: *mut usize) -> *const c_void;
    pub fn cudajit_program_opencl(program: *const cudajit_program, size: *mut usize) -> *const c_char;
    pub fn cudajit_program_host_source(program: *const cudajit_program, size: *mut usize) -> *const c_char;
    pub fn cudajit_program_log(program: *const cudajit_program) -> *const c_char;
    pub fn cudajit_program_diagnostic_count(program: *const cudajit_program) -> usize;
    pub fn cudajit_program_diagnostic(program: *const cudajit_program, index: usize) -> *const cudajit_diagnostic;
    pub fn cudajit_program_kernel_count(program: *const cudajit_program) -> usize;
    pub fn cudajit_program_kernel(program: *const cudajit_program, index: usize) -> *const cudajit_kernel_info;
    pub fn cudajit_program_global_count(program: *const cudajit_program) -> usize;
    pub fn cudajit_program_global(program: *const cudajit_program, index: usize) -> *const cudajit_global_info;
    pub fn cudajit_program_find_kernel(program: *const cudajit_program, name: *const c_char, kernel: *mut *const cudajit_kernel_info) -> *mut cudajit_error;
    pub fn cudajit_program_find_global(program: *const cudajit_program, name: *const c_char, global: *mut *const cudajit_global_info) -> *mut cudajit_error;
    pub fn cudajit_program_dependency_count(program: *const cudajit_program) -> usize;
    pub fn cudajit_program_dependency(program: *const cudajit_program, index: usize) -> *const c_char;
    pub fn cudajit_program_save(program: *const cudajit_program, size: *mut usize) -> *const c_void;
    pub fn cudajit_program_restore(bytes: *const c_void, size: usize, program: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_program_import(code: *const c_void, size: usize, program: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_program_release(program: *mut cudajit_program);
    pub fn cudajit_device_count(kind: *const c_char, count: *mut usize) -> *mut cudajit_error;
    pub fn cudajit_device_open(id: *const c_char, device: *mut *mut cudajit_device) -> *mut cudajit_error;
    pub fn cudajit_device_wrap_cuda(context: *mut c_void, device: *mut *mut cudajit_device) -> *mut cudajit_error;
    pub fn cudajit_device_describe(device: *const cudajit_device) -> *const cudajit_device_info;
    pub fn cudajit_device_unused_memory(device: *mut cudajit_device, bytes: *mut u64) -> *mut cudajit_error;
    pub fn cudajit_device_synchronize(device: *mut cudajit_device) -> *mut cudajit_error;
    pub fn cudajit_device_native(device: *mut cudajit_device, context: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_device_release(device: *mut cudajit_device);
    pub fn cudajit_driver_function(name: *const c_char, function: *mut cudajit_function) -> *mut cudajit_error;
    pub fn cudajit_alloc(device: *mut cudajit_device, size: usize, memory: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_free(device: *mut cudajit_device, memory: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_alloc_pinned(device: *mut cudajit_device, size: usize, memory: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_free_pinned(device: *mut cudajit_device, memory: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_alloc_managed(device: *mut cudajit_device, size: usize, memory: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_stream_alloc(stream: *mut cudajit_stream, size: usize, memory: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_stream_free(stream: *mut cudajit_stream, memory: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_register_host(device: *mut cudajit_device, memory: *mut c_void, size: usize, for_kernels: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_unregister_host(device: *mut cudajit_device, memory: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_upload(device: *mut cudajit_device, to: *mut c_void, from: *const c_void, size: usize, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_download(device: *mut cudajit_device, to: *mut c_void, from: *const c_void, size: usize, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_copy(device: *mut cudajit_device, to: *mut c_void, from: *const c_void, size: usize, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_fill(device: *mut cudajit_device, to: *mut c_void, byte: u8, size: usize, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_copy_region(desc: *const cudajit_region_desc) -> *mut cudajit_error;
    pub fn cudajit_stream_create(device: *mut cudajit_device, stream: *mut *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_stream_create_with(device: *mut cudajit_device, desc: *const cudajit_stream_desc, stream: *mut *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_stream_wrap(device: *mut cudajit_device, native: *mut c_void, stream: *mut *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_stream_synchronize(stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_stream_query(stream: *mut cudajit_stream, done: *mut c_int) -> *mut cudajit_error;
    pub fn cudajit_stream_call(stream: *mut cudajit_stream, function: Option<unsafe extern "C" fn(context: *mut c_void)>, context: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_stream_wait(stream: *mut cudajit_stream, event: *mut cudajit_event) -> *mut cudajit_error;
    pub fn cudajit_stream_native(stream: *const cudajit_stream) -> *mut c_void;
    pub fn cudajit_stream_release(stream: *mut cudajit_stream);
    pub fn cudajit_event_create(device: *mut cudajit_device, event: *mut *mut cudajit_event) -> *mut cudajit_error;
    pub fn cudajit_event_record(event: *mut cudajit_event, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_event_query(event: *mut cudajit_event, done: *mut c_int) -> *mut cudajit_error;
    pub fn cudajit_event_synchronize(event: *mut cudajit_event) -> *mut cudajit_error;
    pub fn cudajit_event_elapsed(start: *mut cudajit_event, end: *mut cudajit_event, milliseconds: *mut f64) -> *mut cudajit_error;
    pub fn cudajit_event_native(event: *const cudajit_event) -> *mut c_void;
    pub fn cudajit_event_release(event: *mut cudajit_event);
    pub fn cudajit_capture_begin(stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_capture_end(stream: *mut cudajit_stream, graph: *mut *mut cudajit_graph) -> *mut cudajit_error;
    pub fn cudajit_graph_launch(graph: *mut cudajit_graph, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_graph_release(graph: *mut cudajit_graph);
    pub fn cudajit_image_create(device: *mut cudajit_device, desc: *const cudajit_image_desc, image: *mut *mut cudajit_image) -> *mut cudajit_error;
    pub fn cudajit_image_upload(image: *mut cudajit_image, from: *const c_void, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_image_download(image: *mut cudajit_image, to: *mut c_void, stream: *mut cudajit_stream) -> *mut cudajit_error;
    pub fn cudajit_image_texture(image: *mut cudajit_image, sampler: *const cudajit_sampler_desc, texture: *mut u64) -> *mut cudajit_error;
    pub fn cudajit_image_surface(image: *mut cudajit_image, surface: *mut u64) -> *mut cudajit_error;
    pub fn cudajit_image_release(image: *mut cudajit_image);
    pub fn cudajit_tensor_map(device: *mut cudajit_device, desc: *const cudajit_tensor_desc, map: *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_module_load(device: *mut cudajit_device, program: *mut cudajit_program, module: *mut *mut cudajit_module) -> *mut cudajit_error;
    pub fn cudajit_module_load_cached(device: *mut cudajit_device, program: *mut cudajit_program, cache: *mut cudajit_cache, module: *mut *mut cudajit_module) -> *mut cudajit_error;
    pub fn cudajit_module_load_best(device: *mut cudajit_device, programs: *const *mut cudajit_program, count: usize, module: *mut *mut cudajit_module) -> *mut cudajit_error;
    pub fn cudajit_module_program(module: *const cudajit_module) -> *const cudajit_program;
    pub fn cudajit_module_kernel(module: *mut cudajit_module, name: *const c_char, kernel: *mut *mut cudajit_kernel) -> *mut cudajit_error;
    pub fn cudajit_module_global(module: *mut cudajit_module, name: *const c_char, memory: *mut *mut c_void, size: *mut usize) -> *mut cudajit_error;
    pub fn cudajit_module_log(module: *const cudajit_module) -> *const c_char;
    pub fn cudajit_module_native(module: *const cudajit_module) -> *mut c_void;
    pub fn cudajit_module_release(module: *mut cudajit_module);
    pub fn cudajit_program_assemble(program: *const cudajit_program, device: *mut cudajit_device, assembled: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_launch(kernel: *mut cudajit_kernel, desc: *const cudajit_launch_desc, args: *const cudajit_arg, arg_count: usize) -> *mut cudajit_error;
    pub fn cudajit_launch_unchecked(kernel: *mut cudajit_kernel, desc: *const cudajit_launch_desc, args: *mut *mut c_void) -> *mut cudajit_error;
    pub fn cudajit_kernel_suggest_block(kernel: *mut cudajit_kernel, shared_bytes: usize, threads: *mut u32) -> *mut cudajit_error;
    pub fn cudajit_kernel_resident_blocks(kernel: *mut cudajit_kernel, threads: u32, shared_bytes: usize, blocks: *mut u32) -> *mut cudajit_error;
    pub fn cudajit_kernel_describe(kernel: *const cudajit_kernel) -> *const cudajit_kernel_info;
    pub fn cudajit_kernel_resources(kernel: *const cudajit_kernel) -> *const cudajit_kernel_usage;
    pub fn cudajit_kernel_set_carveout(kernel: *mut cudajit_kernel, percent: c_int) -> *mut cudajit_error;
    pub fn cudajit_kernel_native(kernel: *const cudajit_kernel) -> *mut c_void;
    pub fn cudajit_library_load(program: *mut cudajit_program, symbols: *const cudajit_symbol, symbol_count: usize, library: *mut *mut cudajit_library) -> *mut cudajit_error;
    pub fn cudajit_library_function(library: *mut cudajit_library, name: *const c_char, function: *mut cudajit_function) -> *mut cudajit_error;
    pub fn cudajit_library_variable(library: *mut cudajit_library, name: *const c_char, memory: *mut *mut c_void, size: *mut usize) -> *mut cudajit_error;
    pub fn cudajit_library_release(library: *mut cudajit_library);
    pub fn cudajit_specialize(program: *const cudajit_program, desc: *const cudajit_specialize_desc, specialized: *mut *mut cudajit_program) -> *mut cudajit_error;
    pub fn cudajit_tune(device: *mut cudajit_device, desc: *const cudajit_tune_desc, tuning: *mut *mut cudajit_tuning) -> *mut cudajit_error;
    pub fn cudajit_tuning_release(tuning: *mut cudajit_tuning);
}
