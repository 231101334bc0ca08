use crate::error::check;
use crate::text::{self, Strings};
use crate::{sys, Cache, Compile, Module, Program, Result};
use std::ptr;

handle!(
    /// An NVIDIA GPU, the CPU or an OpenCL device.
    Device, cudajit_device, cudajit_device_release
);

impl Device {
    /// Counts the devices of a kind: "cuda", "cpu" or "opencl". If there is none, the error says why.
    pub fn count(kind: &str) -> Result<usize> {
        let mut strings = Strings::default();
        let kind = strings.add(kind)?;
        ask!(cudajit_device_count(kind))
    }

    /// Opens "cuda:N", "cpu" or "opencl:N". "any" is the first NVIDIA GPU, or else the CPU.
    pub fn open(id: &str) -> Result<Self> {
        let mut strings = Strings::default();
        let id = strings.add(id)?;
        ask!(cudajit_device_open(id)).map(Self)
    }

    /// The device's sizes and limits.
    pub fn info(&self) -> &sys::cudajit_device_info {
        unsafe { &*sys::cudajit_device_describe(self.0) }
    }

    pub fn id(&self) -> &str {
        unsafe { text::borrow(self.info().id) }
    }

    pub fn name(&self) -> &str {
        unsafe { text::borrow(self.info().name) }
    }

    /// The best target for this device and its driver.
    pub fn target(&self) -> &str {
        unsafe { text::borrow(self.info().target) }
    }

    pub fn unused_memory(&self) -> Result<u64> {
        ask!(cudajit_device_unused_memory(self.0))
    }

    /// Waits for all work on the device, and reports a kernel's fault.
    pub fn synchronize(&self) -> Result<()> {
        check(unsafe { sys::cudajit_device_synchronize(self.0) })
    }

    /// Compiles for this device, and loads the program.
    pub fn compile<'a>(&self, source: impl Into<Compile<'a>>) -> Result<Module<'_>> {
        let mut source: Compile = source.into();
        source.target.get_or_insert(self.target());
        self.load(&source.compile()?, source.cache)
    }

    /// The cache keeps the driver's machine code.
    pub fn load(&self, program: &Program, cache: Option<&Cache>) -> Result<Module<'_>> {
        let cache = cache.map_or(ptr::null_mut(), Cache::as_raw);
        ask!(cudajit_module_load_cached(self.0, program.0, cache))
            .map(|raw| Module { raw, device: self })
    }

    /// Loads the program with the newest target that this device can run.
    pub fn load_best(&self, programs: &[&Program]) -> Result<Module<'_>> {
        let raw: Vec<_> = programs.iter().map(|program| program.0).collect();
        ask!(cudajit_module_load_best(self.0, raw.as_ptr(), raw.len()))
            .map(|raw| Module { raw, device: self })
    }

    /// Returns a copy of the program that also has this GPU's cubin.
    pub fn assemble(&self, program: &Program) -> Result<Program> {
        ask!(cudajit_program_assemble(program.0, self.0)).map(Program)
    }
}
