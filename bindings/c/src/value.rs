//! What calls return, and how to read it with no JSON parser.

use std::collections::HashSet;
use std::ffi::{CString, c_char};
use std::sync::Arc;

use parking_lot::Mutex;
use playcall::Value;

use crate::boundary::{Fault, PlaycallStatus, returning, text};
use crate::handles::Table;

/// A result, or other JSON. A `path` into it is a JSON Pointer, such as "/picks/lair", or "" for
/// all of it. Text read from it is valid until it is freed.
pub struct PlaycallValue;

/// The type of a part of a value.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub enum PlaycallType {
    /// A null, or nothing at that path.
    #[default]
    PlaycallNothing = 0,
    /// True or false.
    PlaycallBool = 1,
    /// A number.
    PlaycallNumber = 2,
    /// A string.
    PlaycallString = 3,
    /// A list.
    PlaycallList = 4,
    /// An object.
    PlaycallObject = 5,
}

struct Document {
    value: Value,
    lent: Mutex<HashSet<CString>>,
}

static VALUES: Table<Arc<Document>> = Table::new("the value");

pub(crate) fn hand_out(value: Value) -> *mut PlaycallValue {
    VALUES.add(Arc::new(Document { value, lent: Mutex::default() }))
}

impl Document {
    /// Fails for text with a NUL in it, which C could not tell from its end.
    fn lend(&self, text: &str) -> Option<*const c_char> {
        let (text, mut lent) = (CString::new(text).ok()?, self.lent.lock());
        lent.insert(text.clone());
        lent.get(&text).map(|kept| kept.as_ptr())
    }
}

unsafe fn read<T: Default>(
    value: *const PlaycallValue,
    path: *const c_char,
    (wanted, output): (&str, *mut T),
    convert: impl FnOnce(&Document, &Value) -> Option<T>,
) -> PlaycallStatus {
    // SAFETY: the caller's contract.
    unsafe {
        returning(output, || {
            let (document, path) = (VALUES.get(value)?, text("path", path)?);
            if !path.is_empty() && !path.starts_with('/') {
                let problem = format!("a path starts with /, and {path:?} does not");
                return Err(Fault(PlaycallStatus::PlaycallBadArgument, problem));
            }
            let found = convert(&document, document.value.pointer(path).unwrap_or_default());
            found.ok_or_else(|| {
                Fault(PlaycallStatus::PlaycallNotFound, format!("there is no {wanted} at {path:?}"))
            })
        })
    }
}

/// Reads a string, such as the pick of a choice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_string(
    value: *const PlaycallValue,
    path: *const c_char,
    string: *mut *const c_char,
) -> PlaycallStatus {
    unsafe { read(value, path, ("string", string), |document, part| document.lend(part.as_str()?)) }
}

/// Reads a number, such as the pick of a score, or a probability.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_number(
    value: *const PlaycallValue,
    path: *const c_char,
    number: *mut f64,
) -> PlaycallStatus {
    unsafe { read(value, path, ("number", number), |_, part| part.as_f64()) }
}

/// Reads true or false, such as the pick of a yes/no.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_bool(
    value: *const PlaycallValue,
    path: *const c_char,
    yes: *mut bool,
) -> PlaycallStatus {
    unsafe { read(value, path, ("boolean", yes), |_, part| part.as_bool()) }
}

/// Reads a part as JSON text. Where there is nothing, that is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_json(
    value: *const PlaycallValue,
    path: *const c_char,
    json: *mut *const c_char,
) -> PlaycallStatus {
    unsafe { read(value, path, ("value", json), |document, part| document.lend(&part.to_string())) }
}

/// Reads a part's type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_type(
    value: *const PlaycallValue,
    path: *const c_char,
    found: *mut PlaycallType,
) -> PlaycallStatus {
    unsafe {
        read(value, path, ("value", found), |_, part| {
            Some(match part {
                Value::Null => PlaycallType::PlaycallNothing,
                Value::Bool(_) => PlaycallType::PlaycallBool,
                Value::Number(_) => PlaycallType::PlaycallNumber,
                Value::String(_) => PlaycallType::PlaycallString,
                Value::Array(_) => PlaycallType::PlaycallList,
                Value::Object(_) => PlaycallType::PlaycallObject,
            })
        })
    }
}

/// Reads the length of a list or an object.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_count(
    value: *const PlaycallValue,
    path: *const c_char,
    count: *mut usize,
) -> PlaycallStatus {
    unsafe {
        read(value, path, ("list or object", count), |_, part| {
            part.as_array().map(Vec::len).or(part.as_object().map(|fields| fields.len()))
        })
    }
}

/// Reads one of an object's keys, counted from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn playcall_value_key(
    value: *const PlaycallValue,
    path: *const c_char,
    index: usize,
    key: *mut *const c_char,
) -> PlaycallStatus {
    unsafe {
        read(value, path, ("such key", key), |document, part| {
            document.lend(part.as_object()?.keys().nth(index)?)
        })
    }
}

/// Frees a value, and the text read from it.
#[unsafe(no_mangle)]
pub extern "C" fn playcall_value_free(value: *mut PlaycallValue) -> PlaycallStatus {
    VALUES.free(value, drop)
}
