use crate::error::check;
use crate::text::Strings;
use crate::{sys, Code, Device, Error, Module, Result};
use std::ffi::c_void;
use std::marker::PhantomData;
use std::mem::{size_of, size_of_val};
use std::ptr;

/// A type that can be copied to and from a device.
///
/// # Safety
/// Every bit pattern must be a valid value, and the type must have no padding. A struct must be
/// `#[repr(C)]`.
pub unsafe trait Plain: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const KIND: u32 = sys::CUDAJIT_KIND_BYTES;
}

macro_rules! plain {
    ($kind:ident: $($name:ty),*) => {
        $(unsafe impl Plain for $name { const KIND: u32 = sys::$kind; })*
    };
}
plain!(CUDAJIT_KIND_INTEGER: i8, u8, i16, u16, i32, u32, i64, u64, isize, usize);
plain!(CUDAJIT_KIND_FLOAT: f32, f64);
unsafe impl<T: Plain, const N: usize> Plain for [T; N] {}

/// An array in a device's memory.
#[derive(Debug)]
pub struct Buffer<'a, T: Plain> {
    device: &'a Device,
    memory: *mut c_void,
    len: usize,
    is_owned: bool,
    element: PhantomData<T>,
}

// Safe code writes to the memory only through `&mut self`.
unsafe impl<T: Plain> Send for Buffer<'_, T> {}
unsafe impl<T: Plain> Sync for Buffer<'_, T> {}

impl Device {
    fn allocate<T: Plain>(&self, len: usize) -> Result<Buffer<'_, T>> {
        let too_many = || {
            Error::new(
                Code::OutOfMemory,
                format!("{len} elements do not fit in memory"),
            )
        };
        let size = len.checked_mul(size_of::<T>()).ok_or_else(too_many)?;
        let memory = ask!(cudajit_alloc(self.0, size))?;
        Ok(Buffer {
            device: self,
            memory,
            len,
            is_owned: true,
            element: PhantomData,
        })
    }

    pub fn zeros<T: Plain>(&self, len: usize) -> Result<Buffer<'_, T>> {
        let made = self.allocate(len)?;
        check(unsafe { sys::cudajit_fill(self.0, made.memory, 0, made.size(), ptr::null_mut()) })?;
        Ok(made)
    }

    /// Makes a buffer that holds a copy of the values.
    pub fn upload<T: Plain>(&self, values: &[T]) -> Result<Buffer<'_, T>> {
        let mut made = self.allocate(values.len())?;
        made.write(values)?;
        Ok(made)
    }
}

impl Module<'_> {
    /// Gives the memory of a `__device__` or `__constant__` variable.
    pub fn variable<T: Plain>(&mut self, name: &str) -> Result<Buffer<'_, T>> {
        let mut strings = Strings::default();
        let (name_for_c, mut memory) = (strings.add(name)?, ptr::null_mut());
        let size: usize = ask!(cudajit_module_global(self.raw, name_for_c, &mut memory))?;
        if size.checked_rem(size_of::<T>()) != Some(0) {
            let message =
                format!("{name} has {size} bytes, which is no whole number of these elements");
            return Err(Error::new(Code::InvalidArgument, message));
        }
        Ok(Buffer {
            device: self.device,
            memory,
            len: size / size_of::<T>(),
            is_owned: false,
            element: PhantomData,
        })
    }
}

/// Each copy waits for the kernels that are queued, and has finished when it returns.
impl<T: Plain> Buffer<'_, T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The address on the device.
    pub fn as_ptr(&self) -> *mut T {
        self.memory.cast()
    }

    pub(crate) fn size(&self) -> usize {
        self.len * size_of::<T>()
    }

    pub(crate) fn require_len(&self, len: usize) -> Result<()> {
        if len == self.len {
            return Ok(());
        }
        let message = format!("the buffer has {} elements, not {len}", self.len);
        Err(Error::new(Code::InvalidArgument, message))
    }

    pub fn write(&mut self, values: &[T]) -> Result<()> {
        self.require_len(values.len())?;
        let (from, size) = (values.as_ptr().cast(), size_of_val(values));
        check(unsafe {
            sys::cudajit_upload(self.device.0, self.memory, from, size, ptr::null_mut())
        })
    }

    pub fn read(&self, values: &mut [T]) -> Result<()> {
        self.require_len(values.len())?;
        let (size, to) = (size_of_val(values), values.as_mut_ptr().cast());
        check(unsafe {
            sys::cudajit_download(self.device.0, to, self.memory, size, ptr::null_mut())
        })
    }

    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = vec![crate::zeroed(); self.len];
        self.read(&mut values).map(|()| values)
    }

    /// The other buffer may be on another device.
    pub fn copy_from(&mut self, other: &Buffer<T>) -> Result<()> {
        self.require_len(other.len)?;
        let desc = descriptor!(cudajit_region_desc {
            to: self.memory,
            from: other.memory,
            to_device: self.device.0,
            from_device: other.device.0,
            row_bytes: self.size(),
        });
        check(unsafe { sys::cudajit_copy_region(&desc) })
    }
}

impl<T: Plain> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        if self.is_owned {
            // A device that has faulted refuses this too, and its other calls report that.
            let _ = check(unsafe { sys::cudajit_free(self.device.0, self.memory) });
        }
    }
}
