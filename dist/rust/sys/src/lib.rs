//! The declarations of `cudajit.h`, which documents them. The crate `cudajit` is their safe form.
#![no_std]
#![allow(non_camel_case_types)]

#[rustfmt::skip]
mod declarations;
pub use declarations::*;
