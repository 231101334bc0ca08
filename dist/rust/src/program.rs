use crate::text::{self, Strings};
use crate::{sys, Argument, Diagnostic, Extent, Result};
use std::borrow::Cow;
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;

handle!(
    /// Compiled code, which needs no device.
    Program, cudajit_program, cudajit_program_release
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Parameter<'a> {
    pub name: &'a str,
    /// As in the source: "const float *".
    pub type_name: &'a str,
    pub size: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelInfo<'a> {
    pub name: &'a str,
    pub symbol: &'a str,
    pub parameters: Vec<Parameter<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GlobalInfo<'a> {
    pub name: &'a str,
    pub symbol: &'a str,
    pub type_name: &'a str,
    pub size: usize,
}

impl KernelInfo<'_> {
    pub(crate) unsafe fn read(raw: *const sys::cudajit_kernel_info) -> Self {
        unsafe {
            let raw = &*raw;
            let parameters = (0..raw.param_count)
                .map(|index| &**raw.params.add(index))
                .map(|each| Parameter {
                    name: text::borrow(each.name),
                    type_name: text::borrow(each.r#type),
                    size: each.size,
                });
            Self {
                name: text::borrow(raw.name),
                symbol: text::borrow(raw.symbol),
                parameters: parameters.collect(),
            }
        }
    }
}

impl Program {
    /// Opens what [`save`](Self::save) returned. That is executable code, like a shared library, so
    /// it must come from a source that you trust.
    pub fn restore(saved: &[u8]) -> Result<Self> {
        ask!(cudajit_program_restore(saved.as_ptr().cast(), saved.len())).map(Self)
    }

    /// Takes PTX or a cubin that another compiler made.
    pub fn import(code: &[u8]) -> Result<Self> {
        ask!(cudajit_program_import(text::sized(code).cast(), code.len())).map(Self)
    }

    /// Links programs that were compiled with `-dc`.
    pub fn link(parts: &[&Program]) -> Result<Self> {
        let raw: Vec<_> = parts.iter().map(|part| part.0).collect();
        ask!(cudajit_link(raw.as_ptr(), raw.len())).map(Self)
    }

    pub fn save(&self) -> &[u8] {
        let mut size = 0;
        unsafe { text::bytes(sys::cudajit_program_save(self.0, &mut size), size) }
    }

    /// This is empty unless the program is from [`Device::assemble`](crate::Device::assemble).
    pub fn cubin(&self) -> &[u8] {
        let mut size = 0;
        unsafe { text::bytes(sys::cudajit_program_cubin(self.0, &mut size), size) }
    }

    pub fn target(&self) -> &str {
        unsafe { text::borrow(sys::cudajit_program_target(self.0)) }
    }

    pub fn host_abi(&self) -> &str {
        unsafe { text::borrow(sys::cudajit_program_host_abi(self.0)) }
    }

    pub fn ptx(&self) -> Cow<'_, str> {
        unsafe { CStr::from_ptr(sys::cudajit_program_ptx(self.0, ptr::null_mut())) }
            .to_string_lossy()
    }

    pub fn opencl(&self) -> Cow<'_, str> {
        unsafe { CStr::from_ptr(sys::cudajit_program_opencl(self.0, ptr::null_mut())) }
            .to_string_lossy()
    }

    pub fn host_source(&self) -> Cow<'_, str> {
        unsafe { CStr::from_ptr(sys::cudajit_program_host_source(self.0, ptr::null_mut())) }
            .to_string_lossy()
    }

    /// The warnings of the compile.
    pub fn log(&self) -> String {
        unsafe { text::copy(sys::cudajit_program_log(self.0)) }
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = Diagnostic> + '_ {
        (0..unsafe { sys::cudajit_program_diagnostic_count(self.0) }).map(|index| unsafe {
            Diagnostic::read(sys::cudajit_program_diagnostic(self.0, index))
        })
    }

    pub fn kernels(&self) -> impl Iterator<Item = KernelInfo<'_>> {
        (0..unsafe { sys::cudajit_program_kernel_count(self.0) })
            .map(|index| unsafe { KernelInfo::read(sys::cudajit_program_kernel(self.0, index)) })
    }

    pub fn globals(&self) -> impl Iterator<Item = GlobalInfo<'_>> {
        (0..unsafe { sys::cudajit_program_global_count(self.0) }).map(|index| unsafe {
            let raw = &*sys::cudajit_program_global(self.0, index);
            GlobalInfo {
                name: text::borrow(raw.name),
                symbol: text::borrow(raw.symbol),
                type_name: text::borrow(raw.r#type),
                size: raw.size,
            }
        })
    }

    /// The headers that the compile read from disk.
    pub fn dependencies(&self) -> impl Iterator<Item = &Path> {
        (0..unsafe { sys::cudajit_program_dependency_count(self.0) }).map(|index| {
            let name = unsafe { CStr::from_ptr(sys::cudajit_program_dependency(self.0, index)) };
            Path::new(OsStr::from_bytes(name.to_bytes()))
        })
    }

    pub fn kernel(&self, name: &str) -> Result<KernelInfo<'_>> {
        let mut strings = Strings::default();
        let name = strings.add(name)?;
        ask!(cudajit_program_find_kernel(self.0, name)).map(|raw| unsafe { KernelInfo::read(raw) })
    }

    /// Optimises a kernel for the values of some parameters, each given with its index. The program
    /// must have been compiled with `--keep-ir`.
    pub fn specialize(
        &self,
        kernel: &str,
        values: &[(usize, &dyn Argument)],
        block: Option<Extent>,
    ) -> Result<Self> {
        let mut strings = Strings::default();
        let bindings: Vec<_> = values
            .iter()
            .map(|&(index, value)| sys::cudajit_binding {
                index,
                value: value.raw().0,
            })
            .collect();
        let desc = descriptor!(cudajit_specialize_desc {
            kernel: strings.add(kernel)?,
            bindings: bindings.as_ptr(),
            binding_count: bindings.len(),
            block: block.map_or([0; 3], |sizes| sizes.0),
        });
        ask!(cudajit_specialize(self.0, &desc)).map(Self)
    }
}
