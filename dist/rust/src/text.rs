//! Passes strings and bytes to and from C.

use crate::{Code, Error, Result};
use std::ffi::{c_char, c_void, CStr, CString};
use std::{ptr, slice, str};

/// For text that the library writes itself, which is UTF-8. The pointer must stay valid for `'a`.
pub(crate) unsafe fn borrow<'a>(text: *const c_char) -> &'a str {
    let bytes = unsafe { CStr::from_ptr(text) }.to_bytes();
    str::from_utf8(bytes)
        .unwrap_or_else(|fault| str::from_utf8(&bytes[..fault.valid_up_to()]).unwrap())
}

/// For text that may quote the user's source, in any encoding.
pub(crate) unsafe fn copy(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }
        .to_string_lossy()
        .into_owned()
}

pub(crate) unsafe fn bytes<'a>(start: *const c_void, size: usize) -> &'a [u8] {
    if start.is_null() {
        return &[];
    }
    unsafe { slice::from_raw_parts(start.cast(), size) }
}

/// Keeps the C strings of one call alive.
#[derive(Default)]
pub(crate) struct Strings {
    texts: Vec<CString>,
    lists: Vec<Vec<*const c_char>>,
}

impl Strings {
    pub fn add(&mut self, text: impl AsRef<[u8]>) -> Result<*const c_char> {
        let made = CString::new(text.as_ref()).map_err(|_| {
            let shown = String::from_utf8_lossy(text.as_ref());
            Error::new(
                Code::InvalidArgument,
                format!("{shown:?} holds a NUL character"),
            )
        })?;
        self.texts.push(made);
        Ok(self.texts[self.texts.len() - 1].as_ptr())
    }

    pub fn add_optional(&mut self, text: Option<impl AsRef<[u8]>>) -> Result<*const c_char> {
        text.map_or(Ok(ptr::null()), |text| self.add(text))
    }

    pub fn add_list(&mut self, texts: &[String]) -> Result<*const *const c_char> {
        let list = texts
            .iter()
            .map(|text| self.add(text))
            .collect::<Result<_>>()?;
        self.lists.push(list);
        Ok(self.lists[self.lists.len() - 1].as_ptr())
    }
}

/// To C, a size of 0 means that the text ends with a NUL, so an empty text needs one.
pub(crate) fn sized(text: &[u8]) -> *const c_char {
    static EMPTY: [u8; 1] = [0];
    let start: &[u8] = if text.is_empty() { &EMPTY } else { text };
    start.as_ptr().cast()
}
