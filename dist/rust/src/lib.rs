//! Compiles and runs CUDA kernels with only the NVIDIA driver installed.
//!
//! This crate is a thin layer over `cudajit.h`, which documents each call. Every handle is `Send`
//! and `Sync`. Only the calls that run a kernel are `unsafe`.
//!
//! ```
#![doc = include_str!("../examples/hello.rs")]
//! ```
//!
//! A kernel cannot outlive its module, nor a buffer its device:
//!
//! ```compile_fail,E0505
//! let device = cudajit::Device::open("cpu").unwrap();
//! let module = device.compile("").unwrap();
//! let kernel = module.kernel("k").unwrap();
//! drop(module);
//! kernel.usage();
//! ```
//!
//! ```compile_fail,E0505
//! let device = cudajit::Device::open("cpu").unwrap();
//! let buffer = device.zeros::<f32>(1).unwrap();
//! drop(device);
//! ```
#![warn(unsafe_op_in_unsafe_fn)]

/// Declares a type that owns a C handle. `cudajit.h` lets any thread use and release any handle.
macro_rules! handle {
    ($(#[$doc:meta])* $name:ident, $raw:ident, $release:ident) => {
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name(pub(crate) *mut crate::sys::$raw);
        unsafe impl Send for $name {}
        unsafe impl Sync for $name {}
        impl Drop for $name {
            fn drop(&mut self) {
                unsafe { crate::sys::$release(self.0) }
            }
        }
        impl $name {
            /// The C handle, for the functions that this crate does not wrap.
            pub fn as_raw(&self) -> *mut crate::sys::$raw {
                self.0
            }
        }
    };
}

/// Makes a C descriptor, with zeros in the fields that are not named.
macro_rules! descriptor {
    ($kind:ident { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut made: crate::sys::$kind = crate::zeroed();
        made.struct_size = std::mem::size_of_val(&made);
        $(made.$field = $value;)*
        made
    }};
}

/// Calls a C function whose last parameter is its output.
macro_rules! ask {
    ($function:ident($($argument:expr),*)) => {{
        let mut answer = crate::zeroed();
        crate::error::check(unsafe { crate::sys::$function($($argument,)* &mut answer) }).map(|()| answer)
    }};
}

mod compile;
mod device;
mod error;
mod kernel;
mod memory;
mod program;
mod stream;
mod text;
mod tune;

pub use compile::{Cache, Cancel, Compile, Isolator};
pub use cudajit_sys as sys;
pub use device::Device;
pub use error::{Code, Diagnostic, Error, Result, Severity};
pub use kernel::{Argument, Extent, Kernel, Launch, Module, Usage};
pub use memory::{Buffer, Plain};
pub use program::{GlobalInfo, KernelInfo, Parameter, Program};
pub use stream::{Event, Graph, Stream};
pub use tune::{Number, Outcome, Trial, Tune, Tuning};

/// This is only for C's numbers, pointers and structs, in all of which zero is valid.
fn zeroed<T: Copy>() -> T {
    unsafe { std::mem::zeroed() }
}

pub fn version() -> &'static str {
    unsafe { text::borrow(sys::cudajit_version()) }
}

/// The licence notices of everything in the library. Distribute them with your product.
pub fn licenses() -> &'static str {
    unsafe { text::borrow(sys::cudajit_licenses()) }
}

/// After this call, the library reads no environment variables.
pub fn ignore_environment() {
    unsafe { sys::cudajit_ignore_environment() }
}
