use crate::error::check;
use crate::text::{self, Strings};
use crate::{stream, sys, Buffer, Device, KernelInfo, Plain, Result, Stream};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::size_of;
use std::ptr;

/// A program on a device.
#[derive(Debug)]
pub struct Module<'a> {
    pub(crate) raw: *mut sys::cudajit_module,
    pub(crate) device: &'a Device,
}

unsafe impl Send for Module<'_> {}
unsafe impl Sync for Module<'_> {}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        unsafe { sys::cudajit_module_release(self.raw) }
    }
}

/// What a loaded kernel uses.
pub type Usage = sys::cudajit_kernel_usage;

/// The size of a grid or a block. A `u32`, or an array of two or three, converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent(pub [u32; 3]);

impl From<u32> for Extent {
    fn from(x: u32) -> Self {
        Self([x, 1, 1])
    }
}

impl From<[u32; 2]> for Extent {
    fn from([x, y]: [u32; 2]) -> Self {
        Self([x, y, 1])
    }
}

impl From<[u32; 3]> for Extent {
    fn from(sizes: [u32; 3]) -> Self {
        Self(sizes)
    }
}

/// Only this crate can make one, so only it can implement `Argument`.
pub struct Raw(pub(crate) sys::cudajit_arg);

/// A number, a `bool`, a [`Plain`] struct, a [`Buffer`], or a raw pointer to the device's memory.
pub trait Argument {
    #[doc(hidden)]
    fn raw(&self) -> Raw;
}

fn with_pointer(kind: u32, size: usize, pointer: *const c_void) -> Raw {
    let size = size.try_into().unwrap_or(u32::MAX);
    Raw(sys::cudajit_arg {
        kind,
        size,
        value: sys::cudajit_arg_value { pointer },
    })
}

impl<T: Plain> Argument for T {
    fn raw(&self) -> Raw {
        let mut made = with_pointer(T::KIND, size_of::<T>(), (self as *const T).cast());
        if T::KIND != sys::CUDAJIT_KIND_BYTES {
            unsafe { ptr::addr_of_mut!(made.0.value).cast::<T>().write(*self) };
        }
        made
    }
}

impl Argument for bool {
    fn raw(&self) -> Raw {
        u8::from(*self).raw()
    }
}

impl<T> Argument for *mut T {
    fn raw(&self) -> Raw {
        with_pointer(sys::CUDAJIT_KIND_POINTER, size_of::<Self>(), self.cast())
    }
}

impl<T: Plain> Argument for Buffer<'_, T> {
    fn raw(&self) -> Raw {
        self.as_ptr().raw()
    }
}

pub(crate) fn raw_arguments(args: &[&dyn Argument]) -> Vec<sys::cudajit_arg> {
    args.iter().map(|arg| arg.raw().0).collect()
}

/// All the settings of a launch.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch<'a> {
    pub grid: Extent,
    pub block: Extent,
    pub shared_bytes: usize,
    pub stream: Option<&'a Stream>,
    pub cluster: Option<Extent>,
    pub cooperative: bool,
    pub dependent: bool,
}

impl<'a> Launch<'a> {
    pub fn new(grid: impl Into<Extent>, block: impl Into<Extent>) -> Self {
        let (grid, block) = (grid.into(), block.into());
        Self {
            grid,
            block,
            shared_bytes: 0,
            stream: None,
            cluster: None,
            cooperative: false,
            dependent: false,
        }
    }

    pub fn shared_bytes(self, shared_bytes: usize) -> Self {
        Self {
            shared_bytes,
            ..self
        }
    }

    pub fn on(self, stream: &'a Stream) -> Self {
        Self {
            stream: Some(stream),
            ..self
        }
    }
}

/// A kernel of a [`Module`] or a [`Tuning`](crate::Tuning).
#[derive(Clone, Copy, Debug)]
pub struct Kernel<'a>(
    pub(crate) *mut sys::cudajit_kernel,
    pub(crate) PhantomData<&'a ()>,
);

unsafe impl Send for Kernel<'_> {}
unsafe impl Sync for Kernel<'_> {}

impl Module<'_> {
    pub fn kernel(&self, name: &str) -> Result<Kernel<'_>> {
        let mut strings = Strings::default();
        let name = strings.add(name)?;
        ask!(cudajit_module_kernel(self.raw, name)).map(|raw| Kernel(raw, PhantomData))
    }

    /// What the driver's assembler said.
    pub fn log(&self) -> String {
        unsafe { text::copy(sys::cudajit_module_log(self.raw)) }
    }

    /// The C handle, for the functions that this crate does not wrap.
    pub fn as_raw(&self) -> *mut sys::cudajit_module {
        self.raw
    }
}

impl<'a> Kernel<'a> {
    /// Checks the number, sizes and kinds of the arguments, and queues the launch.
    ///
    /// # Safety
    /// The kernel must stay within its buffers. Until it has finished, no other thread may use a
    /// buffer that it writes, or write one that it reads.
    pub unsafe fn launch(
        &self,
        grid: impl Into<Extent>,
        block: impl Into<Extent>,
        args: &[&dyn Argument],
    ) -> Result<()> {
        unsafe { self.launch_with(&Launch::new(grid, block), args) }
    }

    /// # Safety
    /// The rules are those of [`launch`](Self::launch).
    pub unsafe fn launch_with(&self, how: &Launch, args: &[&dyn Argument]) -> Result<()> {
        let desc = descriptor!(cudajit_launch_desc {
            grid: how.grid.0,
            block: how.block.0,
            shared_bytes: how.shared_bytes,
            stream: stream::raw(how.stream),
            cluster: how.cluster.map_or([0; 3], |sizes| sizes.0),
            cooperative: how.cooperative.into(),
            flags: (u32::from(how.dependent) * sys::CUDAJIT_LAUNCH_DEPENDENT).into(),
        });
        let args = raw_arguments(args);
        check(unsafe { sys::cudajit_launch(self.0, &desc, args.as_ptr(), args.len()) })
    }

    pub fn info(&self) -> KernelInfo<'a> {
        unsafe { KernelInfo::read(sys::cudajit_kernel_describe(self.0)) }
    }

    pub fn usage(&self) -> Usage {
        unsafe { *sys::cudajit_kernel_resources(self.0) }
    }

    /// The block size with the highest occupancy.
    pub fn suggest_block(&self, shared_bytes: usize) -> Result<u32> {
        ask!(cudajit_kernel_suggest_block(self.0, shared_bytes))
    }

    /// How many such blocks run at once, which is the largest cooperative grid.
    pub fn resident_blocks(&self, threads: u32, shared_bytes: usize) -> Result<u32> {
        ask!(cudajit_kernel_resident_blocks(
            self.0,
            threads,
            shared_bytes
        ))
    }

    pub fn set_carveout(&self, percent: i32) -> Result<()> {
        check(unsafe { sys::cudajit_kernel_set_carveout(self.0, percent) })
    }

    /// The C handle, for the functions that this crate does not wrap.
    pub fn as_raw(&self) -> *mut sys::cudajit_kernel {
        self.0
    }
}
