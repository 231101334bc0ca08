use crate::error::check;
use crate::text::{self, Strings};
use crate::{sys, Program, Result};
use std::ffi::{CStr, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::time::Duration;

handle!(
    /// Keeps programs, machine code and the winners of tunings between runs.
    Cache, cudajit_cache, cudajit_cache_release
);
handle!(
    /// Runs compiles in another process, under limits.
    Isolator, cudajit_isolator, cudajit_isolator_release
);
handle!(
    /// Lets another thread stop the compiles that were given it.
    Cancel, cudajit_cancel, cudajit_cancel_free
);

impl Cache {
    /// Opens the user's own cache.
    pub fn open() -> Result<Self> {
        ask!(cudajit_cache_open(ptr::null())).map(Self)
    }

    /// A `max_bytes` of 0 means 1 GiB.
    pub fn open_in(folder: impl AsRef<Path>, max_bytes: u64) -> Result<Self> {
        let mut strings = Strings::default();
        let folder = strings.add(folder.as_ref().as_os_str().as_bytes())?;
        let desc = descriptor!(cudajit_cache_desc {
            folder: folder,
            max_bytes: max_bytes
        });
        ask!(cudajit_cache_open(&desc)).map(Self)
    }

    pub fn folder(&self) -> &Path {
        let name = unsafe { CStr::from_ptr(sys::cudajit_cache_folder(self.0)) };
        Path::new(OsStr::from_bytes(name.to_bytes()))
    }

    pub fn statistics(&self) -> Result<sys::cudajit_cache_stats> {
        let mut stats = descriptor!(cudajit_cache_stats {});
        check(unsafe { sys::cudajit_cache_statistics(self.0, &mut stats) }).map(|()| stats)
    }

    /// Removes the least recently used entries, and returns the bytes that remain.
    pub fn trim(&self, max_bytes: u64) -> Result<u64> {
        ask!(cudajit_cache_trim(self.0, max_bytes, ptr::null_mut()))
    }
}

impl Isolator {
    /// The limits are for each compile. Zero means the default.
    pub fn new(time: Duration, memory_bytes: u64) -> Result<Self> {
        let milliseconds = time.as_millis().try_into().unwrap_or(u64::MAX);
        let desc = descriptor!(cudajit_isolator_desc {
            milliseconds: milliseconds,
            memory_bytes: memory_bytes
        });
        ask!(cudajit_isolator_create(&desc)).map(Self)
    }
}

impl Cancel {
    pub fn new() -> Result<Self> {
        ask!(cudajit_cancel_create()).map(Self)
    }

    pub fn request(&self) {
        unsafe { sys::cudajit_cancel_request(self.0) }
    }
}

/// A source and its options. A plain `&str` converts to one.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Compile<'a> {
    source: &'a [u8],
    name: Option<&'a Path>,
    pub(crate) target: Option<&'a str>,
    options: Vec<String>,
    name_expressions: Vec<String>,
    headers: Vec<(&'a str, &'a [u8])>,
    pub(crate) cache: Option<&'a Cache>,
    isolator: Option<&'a Isolator>,
    cancel: Option<&'a Cancel>,
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for Compile<'a> {
    fn from(source: &'a T) -> Self {
        Self::new(source.as_ref())
    }
}

impl<'a> Compile<'a> {
    pub fn new(source: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        Self {
            source: source.as_ref(),
            ..Self::default()
        }
    }

    /// The source's path, for diagnostics and for `#include "..."`.
    pub fn name(self, path: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        Self {
            name: Some(path.as_ref()),
            ..self
        }
    }

    /// "sm_90", "native", "cpu" or "opencl".
    pub fn target(self, target: &'a str) -> Self {
        Self {
            target: Some(target),
            ..self
        }
    }

    /// Adds an option in NVRTC's spelling, such as "-DN=4".
    pub fn option(mut self, option: impl Into<String>) -> Self {
        self.options.push(option.into());
        self
    }

    /// Instantiates a template, such as `"sum<float>"`.
    pub fn name_expression(mut self, name: impl Into<String>) -> Self {
        self.name_expressions.push(name.into());
        self
    }

    pub fn header(mut self, name: &'a str, text: &'a (impl AsRef<[u8]> + ?Sized)) -> Self {
        self.headers.push((name, text.as_ref()));
        self
    }

    pub fn cache(self, cache: &'a Cache) -> Self {
        Self {
            cache: Some(cache),
            ..self
        }
    }

    pub fn isolator(self, isolator: &'a Isolator) -> Self {
        Self {
            isolator: Some(isolator),
            ..self
        }
    }

    pub fn cancel(self, cancel: &'a Cancel) -> Self {
        Self {
            cancel: Some(cancel),
            ..self
        }
    }

    /// Compiles the source. This needs no device.
    pub fn compile(&self) -> Result<Program> {
        self.described(|desc| ask!(cudajit_compile(desc)).map(Program))
    }

    /// Translates CUDA to OpenCL.
    pub fn translate(&self) -> Result<Program> {
        self.described(|desc| ask!(cudajit_translate(desc)).map(Program))
    }

    pub(crate) fn described<T>(
        &self,
        call: impl FnOnce(&sys::cudajit_compile_desc) -> Result<T>,
    ) -> Result<T> {
        let mut strings = Strings::default();
        let mut headers = Vec::new();
        for (name, contents) in &self.headers {
            headers.push(sys::cudajit_header {
                name: strings.add(name)?,
                text: text::sized(contents),
                size: contents.len(),
            });
        }
        call(&descriptor!(cudajit_compile_desc {
            source: text::sized(self.source),
            source_size: self.source.len(),
            name: strings.add_optional(self.name.map(|path| path.as_os_str().as_bytes()))?,
            target: strings.add_optional(self.target)?,
            options: strings.add_list(&self.options)?,
            option_count: self.options.len(),
            headers: headers.as_ptr(),
            header_count: headers.len(),
            name_expressions: strings.add_list(&self.name_expressions)?,
            name_expression_count: self.name_expressions.len(),
            cancel: self.cancel.map_or(ptr::null_mut(), Cancel::as_raw),
            cache: self.cache.map_or(ptr::null_mut(), Cache::as_raw),
            isolator: self.isolator.map_or(ptr::null_mut(), Isolator::as_raw),
        }))
    }
}
