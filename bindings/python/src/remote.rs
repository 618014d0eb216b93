use pyo3::prelude::*;

/// A practice's worker on a node of a Ray cluster. Dropping it stops its game.
#[pyclass]
pub(crate) struct Remote(playcall_practice::ray::Remote);

#[pymethods]
impl Remote {
    #[new]
    fn new() -> Self {
        Self(playcall_practice::ray::Remote::default())
    }

    fn play(&mut self, py: Python<'_>, request: &[u8]) -> PyResult<Vec<u8>> {
        Ok(py.detach(|| self.0.play(request))?)
    }
}
