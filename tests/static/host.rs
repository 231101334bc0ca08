//! usage: host DEVICE
//! Several threads run a kernel.
use std::ffi::{CStr, CString};
use std::os::raw::{c_char, c_void};
use std::ptr::null_mut;

type Handle = *mut c_void;

/// The first fields of cudajit_compile_desc, and zeros for the others.
#[repr(C)]
struct CompileDesc {
    struct_size: usize,
    source: *const c_char,
    source_size: usize,
    name: *const c_char,
    target: *const c_char,
    rest: [usize; 32],
}

#[repr(C)]
#[derive(Default)]
struct LaunchDesc {
    struct_size: usize,
    grid: [u32; 3],
    block: [u32; 3],
    rest: [usize; 4],
}

#[link(name = "cudajit", kind = "static")]
extern "C" {
    fn cudajit_error_message(error: Handle) -> *const c_char;
    fn cudajit_device_open(id: *const c_char, device: &mut Handle) -> Handle;
    fn cudajit_device_describe(device: Handle) -> *const [*const c_char; 3];
    fn cudajit_compile(desc: &CompileDesc, program: &mut Handle) -> Handle;
    fn cudajit_module_load(device: Handle, program: Handle, module: &mut Handle) -> Handle;
    fn cudajit_module_kernel(module: Handle, name: *const c_char, kernel: &mut Handle) -> Handle;
    fn cudajit_alloc(device: Handle, size: usize, memory: &mut Handle) -> Handle;
    fn cudajit_launch_unchecked(kernel: Handle, desc: &LaunchDesc, args: *const Handle) -> Handle;
    fn cudajit_download(
        device: Handle,
        to: Handle,
        from: Handle,
        size: usize,
        stream: Handle,
    ) -> Handle;
}

unsafe fn check(error: Handle) {
    assert!(
        error.is_null(),
        "{:?}",
        CStr::from_ptr(cudajit_error_message(error))
    );
}

unsafe fn squares(id: &CStr) -> [i32; 8] {
    let source = CString::new(
        "__global__ void square(int *out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }",
    )
    .unwrap();
    let name = CString::new("square").unwrap();
    let [mut device, mut program, mut module, mut kernel, mut memory] = [null_mut(); 5];
    check(cudajit_device_open(id.as_ptr(), &mut device));
    let compile = CompileDesc {
        struct_size: 0,
        source: source.as_ptr(),
        source_size: 0,
        name: std::ptr::null(),
        target: (*cudajit_device_describe(device))[2],
        rest: [0; 32],
    };
    check(cudajit_compile(&compile, &mut program));
    check(cudajit_module_load(device, program, &mut module));
    check(cudajit_module_kernel(module, name.as_ptr(), &mut kernel));
    let mut results = [0; 8];
    let size = std::mem::size_of_val(&results);
    check(cudajit_alloc(device, size, &mut memory));
    let launch = LaunchDesc {
        grid: [1; 3],
        block: [8, 1, 1],
        ..Default::default()
    };
    check(cudajit_launch_unchecked(
        kernel,
        &launch,
        &(&mut memory as *mut Handle).cast(),
    ));
    check(cudajit_download(
        device,
        results.as_mut_ptr().cast(),
        memory,
        size,
        null_mut(),
    ));
    results
}

fn main() {
    let id = CString::new(std::env::args().nth(1).expect("a device")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(unsafe { squares(&id) }, [0, 1, 4, 9, 16, 25, 36, 49]));
        }
    });
    println!("all squares are right");
}
