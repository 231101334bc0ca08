use crate::{sys, text};
use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

macro_rules! codes {
    ($($name:ident = $constant:ident),* $(,)?) => {
        /// The values of `cudajit_code`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Code { $($name,)* }

        fn code_of(raw: sys::cudajit_code) -> Code {
            match raw {
                $(sys::$constant => Code::$name,)*
                _ => Code::Unsupported,
            }
        }
    };
}

codes! {
    InvalidArgument = CUDAJIT_ERROR_INVALID_ARGUMENT,
    OutOfMemory = CUDAJIT_ERROR_OUT_OF_MEMORY,
    NotFound = CUDAJIT_ERROR_NOT_FOUND,
    Limit = CUDAJIT_ERROR_LIMIT,
    Unsupported = CUDAJIT_ERROR_UNSUPPORTED,
    Option = CUDAJIT_ERROR_OPTION,
    Target = CUDAJIT_ERROR_TARGET,
    Compile = CUDAJIT_ERROR_COMPILE,
    Cancelled = CUDAJIT_ERROR_CANCELLED,
    BadProgram = CUDAJIT_ERROR_BAD_PROGRAM,
    Crashed = CUDAJIT_ERROR_CRASHED,
    Cache = CUDAJIT_ERROR_CACHE,
    NoDriver = CUDAJIT_ERROR_NO_DRIVER,
    StubDriver = CUDAJIT_ERROR_STUB_DRIVER,
    NoDevice = CUDAJIT_ERROR_NO_DEVICE,
    DriverTooOld = CUDAJIT_ERROR_DRIVER_TOO_OLD,
    Driver = CUDAJIT_ERROR_DRIVER,
    LaunchSize = CUDAJIT_ERROR_LAUNCH_SIZE,
    LaunchArgument = CUDAJIT_ERROR_LAUNCH_ARGUMENT,
    KernelFault = CUDAJIT_ERROR_KERNEL_FAULT,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    pub file: String,
    pub line: u32,
    pub column: u32,
    pub severity: Severity,
    pub message: String,
}

impl Diagnostic {
    pub(crate) unsafe fn read(raw: *const sys::cudajit_diagnostic) -> Self {
        let raw = unsafe { &*raw };
        let severity = match raw.severity {
            sys::CUDAJIT_SEVERITY_NOTE => Severity::Note,
            sys::CUDAJIT_SEVERITY_WARNING => Severity::Warning,
            _ => Severity::Error,
        };
        let (file, message) = unsafe { (text::copy(raw.file), text::copy(raw.message)) };
        Self {
            file,
            line: raw.line,
            column: raw.column,
            severity,
            message,
        }
    }
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Error {
    pub code: Code,
    /// The cause and, if there is one, the remedy.
    pub message: String,
    /// The driver's own code, or 0.
    pub driver_code: i32,
    /// The errors and warnings of a failed compile, as text with carets.
    pub log: String,
    pub diagnostics: Vec<Diagnostic>,
}

impl Error {
    pub(crate) fn new(code: Code, message: String) -> Self {
        Self {
            code,
            message,
            driver_code: 0,
            log: String::new(),
            diagnostics: Vec::new(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

/// `unwrap` and `main` show this form, so it has the log with its line breaks.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let gap = if self.log.is_empty() { "" } else { "\n" };
        write!(
            out,
            "{:?}: {}{gap}{}",
            self.code,
            self.message,
            self.log.trim_end()
        )
    }
}

impl std::error::Error for Error {}

/// Takes over what a C call has returned.
pub(crate) fn check(raw: *mut sys::cudajit_error) -> Result<()> {
    if raw.is_null() {
        return Ok(());
    }
    unsafe {
        let error = Error {
            code: code_of(sys::cudajit_error_code(raw)),
            message: text::copy(sys::cudajit_error_message(raw)),
            driver_code: sys::cudajit_error_driver_code(raw),
            log: text::copy(sys::cudajit_error_log(raw)),
            diagnostics: (0..sys::cudajit_error_diagnostic_count(raw))
                .map(|index| Diagnostic::read(sys::cudajit_error_diagnostic(raw, index)))
                .collect(),
        };
        sys::cudajit_error_free(raw);
        Err(error)
    }
}
