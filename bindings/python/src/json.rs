//! Python's values as JSON text. The `json` module would take most of an ask's time.

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::Value;

const DEEPEST_NESTING: usize = 128;

/// `plain` turns a value of a type that JSON lacks into one that it has.
#[pyfunction]
pub(crate) fn dumps(value: &Bound<'_, PyAny>, plain: &Bound<'_, PyAny>) -> PyResult<String> {
    let mut writer = Writer { json: Vec::with_capacity(4096), plain };
    writer.value(value, 0)?;
    Ok(String::from_utf8(writer.json)?)
}

struct Writer<'a, 'py> {
    json: Vec<u8>,
    plain: &'a Bound<'py, PyAny>,
}

impl<'py> Writer<'_, 'py> {
    fn value(&mut self, value: &Bound<'py, PyAny>, depth: usize) -> PyResult<()> {
        if depth > DEEPEST_NESTING {
            return Err(PyValueError::new_err("the value is nested too deeply, or holds itself"));
        }
        let item = |writer: &mut Self, item| writer.value(&item, depth + 1);
        if let Ok(text) = value.cast::<PyString>() {
            self.text(&text.to_string_lossy())
        } else if let Some(scalar) = scalar(value)? {
            Ok(serde_json::to_writer(&mut self.json, &scalar).map_err(std::io::Error::from)?)
        } else if let Ok(dict) = value.cast_exact::<PyDict>() {
            // A copy, since the game's own code may run meanwhile and change it.
            self.all(*b"{}", dict.copy()?, |writer, (key, value)| {
                writer.key(&key)?;
                writer.json.push(b':');
                item(writer, value)
            })
        } else if let Ok(list) = value.cast::<PyList>() {
            self.all(*b"[]", list, item)
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            self.all(*b"[]", tuple, item)
        } else {
            item(self, self.plain.call1((value,))?)
        }
    }

    fn key(&mut self, key: &Bound<'py, PyAny>) -> PyResult<()> {
        if let Ok(text) = key.cast::<PyString>() {
            return self.text(&text.to_string_lossy());
        }
        let refusal = || PyTypeError::new_err(format!("{key:?} cannot be a key in JSON"));
        self.text(&scalar(key)?.ok_or_else(refusal)?.to_string())
    }

    fn text(&mut self, text: &str) -> PyResult<()> {
        Ok(serde_json::to_writer(&mut self.json, text).map_err(std::io::Error::from)?)
    }

    fn all<T>(
        &mut self,
        [open, close]: [u8; 2],
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> PyResult<()>,
    ) -> PyResult<()> {
        self.json.push(open);
        for (at, item) in items.into_iter().enumerate() {
            self.json.extend((at > 0).then_some(b','));
            write(self, item)?;
        }
        self.json.push(close);
        Ok(())
    }
}

/// Infinity and NaN become null, as they do from Rust.
fn scalar(value: &Bound<'_, PyAny>) -> PyResult<Option<Value>> {
    Ok(Some(if let Ok(yes) = value.cast::<PyBool>() {
        yes.is_true().into()
    } else if value.is_instance_of::<PyInt>() {
        let whole = value.extract::<i64>().map(Value::from);
        let whole = whole.or_else(|_| value.extract::<u64>().map(Value::from));
        whole.or_else(|_| value.extract::<f64>().map(Value::from))?
    } else if let Ok(number) = value.cast::<PyFloat>() {
        number.value().into()
    } else if value.is_none() {
        Value::Null
    } else {
        return Ok(None);
    }))
}
