//! These tests run on the device that CUDAJIT_DEVICE names, or else on the CPU.

use cudajit::*;
use std::{env, fs, panic, process, thread, time::Duration};

const SAXPY: &str = "__global__ void saxpy(int n, float a, const float *x, float *y) {
  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
}";

fn device() -> Device {
    Device::open(&env::var("CUDAJIT_DEVICE").unwrap_or("cpu".into())).unwrap()
}

#[test]
fn a_program_needs_no_device() -> Result<()> {
    let program = Compile::new(SAXPY).target("sm_90").compile()?;
    assert!(program.ptx().contains(".target sm_90") && program.cubin().is_empty());
    assert_eq!(
        program.kernel("saxpy")?.parameters[2].type_name,
        "const float *"
    );
    assert_eq!(Program::restore(program.save())?.ptx(), program.ptx());
    let imported = Program::import(program.ptx().as_bytes())?;
    assert_eq!(imported.kernels().next().unwrap().symbol, "_Z5saxpyifPKfPf");
    assert!(Compile::new(SAXPY)
        .translate()?
        .opencl()
        .contains("kernel void"));
    assert_eq!(version(), env!("CARGO_PKG_VERSION"));
    Ok(())
}

#[test]
fn slices_of_text_need_no_nul() -> Result<()> {
    let text = "#define N 3\n#error past the end";
    let source = Compile::new("#include <a.h>\n#include <b.h>\n__device__ int v[N];");
    let program = source
        .header("a.h", &text[..11])
        .header("b.h", &text[..0])
        .compile()?;
    assert_eq!(program.globals().next().unwrap().size, 12);
    assert_eq!(Compile::new(&text[..0]).compile()?.kernels().count(), 0);
    let error = Compile::new("").option("-DA\0B").compile().unwrap_err();
    assert_eq!(error.code, Code::InvalidArgument);
    Ok(())
}

#[test]
fn errors_carry_diagnostics() -> Result<()> {
    let error = Compile::new("\nint x = y;")
        .name("é.cu")
        .compile()
        .unwrap_err();
    let first = &error.diagnostics[0];
    assert_eq!(
        (error.code, first.line, first.severity),
        (Code::Compile, 2, Severity::Error)
    );
    assert!(format!("{error:?}").contains("\né.cu:2:9: error"));
    let cancel = Cancel::new()?;
    cancel.request();
    assert_eq!(
        Compile::new(SAXPY)
            .cancel(&cancel)
            .compile()
            .unwrap_err()
            .code,
        Code::Cancelled
    );
    Ok(())
}

#[test]
fn programs_are_linked_and_specialised() -> Result<()> {
    let isolator = Isolator::new(Duration::from_secs(60), 0)?;
    let part = |text| {
        Compile::new(text)
            .option("-dc")
            .option("--keep-ir")
            .isolator(&isolator)
            .compile()
    };
    let first = part("__device__ int f(int n) { return 4000 + n; }")?;
    let second = part("__device__ int f(int); __global__ void k(int *p, int n) { *p = f(n); }")?;
    let bound = Program::link(&[&first, &second])?.specialize("k", &[(1, &321)], None)?;
    assert!(bound.ptx().contains("4321"));
    Ok(())
}

#[test]
fn threads_share_a_kernel_and_arguments_are_checked() -> Result<()> {
    let device = device();
    let module = device.compile(SAXPY)?;
    let (saxpy, x) = (module.kernel("saxpy")?, device.upload(&[1.0_f32, 2.0])?);
    let scaled = |a: f32| {
        let y = device.zeros::<f32>(2)?;
        unsafe { saxpy.launch(1, [2, 1], &[&2, &a, &x, &y])? };
        y.to_vec()
    };
    let other = thread::scope(|scope| scope.spawn(|| scaled(3.0)).join().unwrap())?;
    assert_eq!((other, scaled(5.0)?), (vec![3.0, 6.0], vec![5.0, 10.0]));
    let wrong = unsafe { saxpy.launch(1, 2, &[&2, &3.0_f64, &x, &x]) };
    assert_eq!(wrong.unwrap_err().code, Code::LaunchArgument);
    assert_eq!(
        x.read(&mut [0.0; 3]).unwrap_err().code,
        Code::InvalidArgument
    );
    assert_eq!(
        device.zeros::<f64>(usize::MAX).unwrap_err().code,
        Code::OutOfMemory
    );
    assert!(device.zeros::<u8>(0)?.to_vec()?.is_empty());
    Ok(())
}

#[test]
fn structs_variables_and_graphs() -> Result<()> {
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct Pair(i32, f32);
    unsafe impl Plain for Pair {}

    let device = device();
    let source = "struct Pair { int a; float b; }; __device__ float scale[2];
      template <class T> __global__ void k(Pair p, bool on, T *out) { *out += (p.a + p.b) * scale[on]; }";
    let mut module = device.compile(Compile::new(source).name_expression("k<double>"))?;
    module.variable("scale")?.write(&[0.0_f32, 10.0])?;
    let (kernel, out, stream) = (
        module.kernel("k<double>")?,
        device.zeros::<f64>(1)?,
        device.stream()?,
    );
    let how = Launch::new(1, 1).on(&stream);
    let graph =
        stream.capture(|| unsafe { kernel.launch_with(&how, &[&Pair(2, 0.5), &true, &out]) })?;
    for _ in 0..3 {
        unsafe { graph.launch(Some(&stream))? };
    }
    device.event(Some(&stream))?.synchronize()?;
    let mut copy = device.zeros(1)?;
    copy.copy_from(&out)?;
    assert_eq!(copy.to_vec()?, [75.0]);
    Ok(())
}

#[test]
fn a_tuning_skips_wrong_candidates_and_is_remembered() -> Result<()> {
    let (device, folder) = (
        device(),
        env::temp_dir().join(format!("cudajit-{}", process::id())),
    );
    let (cache, y) = (Cache::open_in(&folder, 0)?, device.zeros::<i32>(64)?);
    let source = "__constant__ int base; __global__ void k(int *y) { y[blockIdx.x * W + threadIdx.x] = base + (W < 32); }";
    let tune = || {
        Tune::new(Compile::new(source).cache(&cache), [64, 1, 1], "W")
            .parameter("W", [8, 16, 32])
            .variable("base", &[7])
            .output(&y, Some(&[7; 64]), 0.0)
    };
    let mut outcomes = Vec::new();
    let found = unsafe {
        tune()
            .progress(|trial, _, _| outcomes.push(trial.outcome))
            .launch(&device, &[&y])?
    };
    assert_eq!(outcomes, [Outcome::Wrong, Outcome::Wrong, Outcome::Passed]);
    let again = unsafe { tune().launch(&device, &[&y])? };
    assert_eq!(
        (again.trials().count(), again.best().settings),
        (0, found.best().settings)
    );
    unsafe { again.kernel().launch_with(&again.shape(), &[&y])? };
    assert_eq!(y.to_vec()?, [7; 64]);
    let panicking = tune()
        .problem("other")
        .progress(|_, _, _| panic!("on purpose"));
    assert!(panic::catch_unwind(panic::AssertUnwindSafe(|| unsafe {
        panicking.launch(&device, &[&y])
    }))
    .is_err());
    fs::remove_dir_all(folder).unwrap();
    Ok(())
}
