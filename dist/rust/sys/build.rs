//! Links the package in CUDAJIT_PREFIX. Without that variable, it runs the checkout's superbuild.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn cmake(args: &[&str]) {
    let status = Command::new("cmake").args(args).status();
    assert!(
        status.expect("building cudajit needs cmake").success(),
        "cmake {args:?} failed"
    );
}

fn build_from_source() -> PathBuf {
    let root = format!("{}/../../..", env::var("CARGO_MANIFEST_DIR").unwrap());
    assert!(
        Path::new(&root).join("cudajit.h").exists(),
        "this crate is not inside a checkout of cudajit; set CUDAJIT_PREFIX to a built package"
    );
    println!("cargo:rerun-if-changed={root}/cudajit.h");
    println!("cargo:rerun-if-changed={root}/impl");
    println!("cargo:rerun-if-changed={root}/embedded_headers");
    let out = env::var("OUT_DIR").unwrap();
    let (build, jobs) = (format!("{out}/build"), env::var("NUM_JOBS").unwrap());
    let jobs_option = format!("-DCUDAJIT_JOBS={jobs}");
    cmake(&[
        "-S",
        &root,
        "-B",
        &build,
        &jobs_option,
        "-DCUDAJIT_NVRTC=OFF",
        "-DCUDAJIT_CC=OFF",
    ]);
    cmake(&["--build", &build, "-j", &jobs]);
    cmake(&["--install", &build, "--prefix", &out]);
    out.into()
}

fn main() {
    println!("cargo:rerun-if-env-changed=CUDAJIT_PREFIX");
    let given = env::var_os("CUDAJIT_PREFIX").filter(|prefix| !prefix.is_empty());
    let prefix = given.map_or_else(build_from_source, PathBuf::from);
    let (header, archive) = (
        prefix.join("include/cudajit.h"),
        prefix.join("lib/libcudajit.a"),
    );
    assert!(
        prefix.is_absolute() && archive.exists(),
        "CUDAJIT_PREFIX must be the absolute path of a package with lib/libcudajit.a, not {prefix:?}"
    );
    let version = env::var("CARGO_PKG_VERSION").unwrap();
    assert!(
        fs::read_to_string(&header)
            .unwrap()
            .contains(&format!("CUDAJIT_VERSION \"{version}\"")),
        "{header:?} is not from cudajit {version}, as this crate is"
    );
    println!("cargo:rerun-if-changed={}", archive.display());
    println!(
        "cargo:rustc-link-search=native={}",
        prefix.join("lib").display()
    );
    // The archive is too large to copy into the crate's own library.
    println!("cargo:rustc-link-lib=static:-bundle=cudajit");
}
