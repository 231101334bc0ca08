fn main() -> cudajit::Result<()> {
    let device = cudajit::Device::open("any")?;
    let source = "__global__ void square(float *x) { x[threadIdx.x] *= x[threadIdx.x]; }";
    let module = device.compile(source)?;
    let x = device.upload(&[5.0_f32, 6.0, 7.0])?;
    // The three threads each touch one of the three elements.
    unsafe { module.kernel("square")?.launch(1, 3, &[&x])? };
    println!("7 * 7 = {}", x.to_vec()?[2]);
    Ok(())
}
