use crate::kernel::raw_arguments;
use crate::text::{self, Strings};
use crate::{sys, Argument, Buffer, Compile, Device, Kernel, Launch, Plain, Result, Usage};
use std::any::Any;
use std::ffi::c_void;
use std::fmt::Display;
use std::marker::PhantomData;
use std::mem::size_of_val;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

/// An element that the tuner can compare.
pub trait Number: Plain {
    #[doc(hidden)]
    const FORMAT: u32;
}

macro_rules! numbers {
    ($($name:ty = $format:ident),*) => {
        $(impl Number for $name { const FORMAT: u32 = sys::$format; })*
    };
}
numbers!(
    f32 = CUDAJIT_FORMAT_F32,
    f64 = CUDAJIT_FORMAT_F64,
    i8 = CUDAJIT_FORMAT_I8,
    u8 = CUDAJIT_FORMAT_U8,
    i16 = CUDAJIT_FORMAT_I16,
    u16 = CUDAJIT_FORMAT_U16,
    i32 = CUDAJIT_FORMAT_I32,
    u32 = CUDAJIT_FORMAT_U32,
    i64 = CUDAJIT_FORMAT_I64,
    u64 = CUDAJIT_FORMAT_U64
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    Passed,
    FailedToCompile,
    FailedToRun,
    Wrong,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Trial {
    /// "TILE=32 UNROLL=4"
    pub settings: String,
    pub outcome: Outcome,
    /// Why it did not pass.
    pub message: String,
    pub milliseconds: f64,
    pub usage: Usage,
}

impl Trial {
    unsafe fn read(raw: *const sys::cudajit_trial) -> Self {
        let raw = unsafe { &*raw };
        let outcome = match raw.outcome {
            sys::CUDAJIT_TRIAL_PASSED => Outcome::Passed,
            sys::CUDAJIT_TRIAL_FAILED_TO_COMPILE => Outcome::FailedToCompile,
            sys::CUDAJIT_TRIAL_WRONG => Outcome::Wrong,
            _ => Outcome::FailedToRun,
        };
        let (settings, message) = unsafe { (text::copy(raw.settings), text::copy(raw.message)) };
        Self {
            settings,
            outcome,
            message,
            milliseconds: raw.milliseconds,
            usage: raw.usage,
        }
    }
}

type Progress<'a> = Box<dyn FnMut(&Trial, usize, usize) + 'a>;

/// Describes a tuning. `cudajit_tune_desc` documents each setting.
#[derive(Default)]
#[must_use]
pub struct Tune<'a> {
    source: Compile<'a>,
    size: [u64; 3],
    block: &'a str,
    kernel: Option<&'a str>,
    tile: Option<&'a str>,
    shared_bytes: Option<&'a str>,
    problem: Option<&'a str>,
    parameters: Vec<String>,
    constraints: Vec<String>,
    outputs: Vec<Result<sys::cudajit_tune_output>>,
    variables: Vec<(&'a str, *const c_void, usize)>,
    max_trials: usize,
    progress: Option<Progress<'a>>,
}

/// A panic must not pass through the library, so it waits here until the tuning has ended.
struct Reporter<'a> {
    progress: Option<Progress<'a>>,
    panic: Option<Box<dyn Any + Send>>,
}

unsafe extern "C" fn report(
    context: *mut c_void,
    trial: *const sys::cudajit_trial,
    done: usize,
    total: usize,
) {
    let (own, trial) = unsafe { (&mut *context.cast::<Reporter>(), Trial::read(trial)) };
    if let (Some(progress), None) = (&mut own.progress, &own.panic) {
        own.panic = panic::catch_unwind(AssertUnwindSafe(|| progress(&trial, done, total))).err();
    }
}

impl<'a> Tune<'a> {
    /// `block` has up to three expressions, such as "WIDTH, HEIGHT".
    pub fn new(source: impl Into<Compile<'a>>, size: [u64; 3], block: &'a str) -> Self {
        Self {
            source: source.into(),
            size,
            block,
            ..Self::default()
        }
    }

    /// Adds a macro and the values to try for it.
    pub fn parameter(mut self, name: &str, values: impl IntoIterator<Item = impl Display>) -> Self {
        let values: Vec<_> = values.into_iter().map(|value| value.to_string()).collect();
        self.parameters.push(format!("{name}={}", values.join(",")));
        self
    }

    pub fn constraint(mut self, expression: impl Into<String>) -> Self {
        self.constraints.push(expression.into());
        self
    }

    /// Names a buffer that the kernel writes. Without `expected`, the first candidate gives the
    /// reference. A tolerance of 0 means the default.
    pub fn output<T: Number>(
        mut self,
        written: &'a Buffer<T>,
        expected: Option<&'a [T]>,
        tolerance: f64,
    ) -> Self {
        let fits = written.require_len(expected.map_or(written.len(), <[T]>::len));
        self.outputs.push(fits.map(|()| sys::cudajit_tune_output {
            memory: written.as_ptr().cast(),
            size: written.size(),
            expected: expected.map_or(ptr::null(), |values| values.as_ptr().cast()),
            tolerance,
            format: T::FORMAT,
            unused: 0,
        }));
        self
    }

    /// Fills a `__device__` or `__constant__` variable of each candidate.
    pub fn variable<T: Plain>(mut self, name: &'a str, values: &'a [T]) -> Self {
        self.variables
            .push((name, values.as_ptr().cast(), size_of_val(values)));
        self
    }

    pub fn kernel(self, name: &'a str) -> Self {
        Self {
            kernel: Some(name),
            ..self
        }
    }

    pub fn tile(self, expressions: &'a str) -> Self {
        Self {
            tile: Some(expressions),
            ..self
        }
    }

    pub fn shared_bytes(self, expression: &'a str) -> Self {
        Self {
            shared_bytes: Some(expression),
            ..self
        }
    }

    pub fn problem(self, label: &'a str) -> Self {
        Self {
            problem: Some(label),
            ..self
        }
    }

    pub fn max_trials(self, max_trials: usize) -> Self {
        Self { max_trials, ..self }
    }

    /// The function gets each trial, how many are done, and how many there will be.
    pub fn progress(self, function: impl FnMut(&Trial, usize, usize) + 'a) -> Self {
        Self {
            progress: Some(Box::new(function)),
            ..self
        }
    }

    /// Launches the candidates, and finds the fastest that gives the right output.
    ///
    /// # Safety
    /// The rules of [`Kernel::launch`] hold for every candidate. The outputs must be on `device`.
    pub unsafe fn launch(self, device: &Device, args: &[&dyn Argument]) -> Result<Tuning> {
        let mut strings = Strings::default();
        let args = raw_arguments(args);
        let outputs = self.outputs.into_iter().collect::<Result<Vec<_>>>()?;
        let mut globals = Vec::new();
        for (name, data, size) in self.variables {
            globals.push(sys::cudajit_tune_global {
                name: strings.add(name)?,
                data,
                size,
            });
        }
        let mut reporter = Reporter {
            progress: self.progress,
            panic: None,
        };
        let mut desc = descriptor!(cudajit_tune_desc {
            kernel: strings.add_optional(self.kernel)?,
            parameters: strings.add_list(&self.parameters)?,
            parameter_count: self.parameters.len(),
            constraints: strings.add_list(&self.constraints)?,
            constraint_count: self.constraints.len(),
            size: self.size,
            block: strings.add(self.block)?,
            tile: strings.add_optional(self.tile)?,
            shared_bytes: strings.add_optional(self.shared_bytes)?,
            args: args.as_ptr(),
            arg_count: args.len(),
            outputs: outputs.as_ptr(),
            output_count: outputs.len(),
            globals: globals.as_ptr(),
            global_count: globals.len(),
            problem: strings.add_optional(self.problem)?,
            max_trials: self.max_trials,
            progress: Some(report),
            context: ptr::addr_of_mut!(reporter).cast(),
        });
        let tuning = self.source.described(|compile| {
            desc.compile = compile;
            ask!(cudajit_tune(device.0, &desc)).map(Tuning)
        });
        reporter
            .panic
            .map_or(tuning, |payload| panic::resume_unwind(payload))
    }
}

handle!(
    /// The winner of a tuning, and how it was found.
    Tuning, cudajit_tuning, cudajit_tuning_release
);

impl Tuning {
    fn fields(&self) -> &sys::cudajit_tuning {
        unsafe { &*self.0 }
    }

    pub fn kernel(&self) -> Kernel<'_> {
        Kernel(self.fields().kernel, PhantomData)
    }

    /// The winner's grid, block and shared memory, for [`Kernel::launch_with`].
    pub fn shape(&self) -> Launch<'static> {
        let raw = unsafe { &*self.fields().launch };
        Launch::new(raw.grid, raw.block).shared_bytes(raw.shared_bytes)
    }

    pub fn best(&self) -> Trial {
        unsafe { Trial::read(self.fields().best) }
    }

    /// There are none if the winner came from the cache.
    pub fn trials(&self) -> impl Iterator<Item = Trial> + '_ {
        (0..self.fields().trial_count)
            .map(|index| unsafe { Trial::read(*self.fields().trials.add(index)) })
    }

    pub fn candidate_count(&self) -> usize {
        self.fields().candidate_count
    }
}
