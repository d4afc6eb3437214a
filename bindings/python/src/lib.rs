//! The native half of the Python package. `python/surefoot/` gives it its public shape.

mod crowd;
mod planting;
mod signals;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;

pyo3::create_exception!(surefoot, Error, PyException, "A failure, in the words that the program has for it.");

fn raised(error: surefoot::Error) -> PyErr {
    Error::new_err(error.to_string())
}

#[pymodule]
mod _native {
    use std::collections::BTreeMap;

    use surefoot::internal::scene::Scene;

    #[pymodule_export]
    use super::Error;
    #[pymodule_export]
    use super::crowd::Crowd;
    #[pymodule_export]
    use super::planting::{FootPlanter, plant_feet};

    #[pymodule_export]
    const REVISION: u32 = surefoot::internal::sim::REVISION;

    /// The files of a scene, if it is built in.
    #[pyo3::pyfunction]
    fn built_in(name: &str) -> Option<BTreeMap<String, &'static str>> {
        let text = Scene::built_in(name.as_ref())?;
        let model = Scene::load(name)
            .ok()
            .and_then(|scene| scene.built_in_set())
            .map(|text| (format!("{name}.obj"), text));
        Some([(format!("{name}.toml"), text)].into_iter().chain(model).collect())
    }

    /// A file's text, however it was saved.
    #[pyo3::pyfunction]
    fn decode_text(bytes: &[u8]) -> pyo3::PyResult<String> {
        surefoot::internal::files::decode_text(bytes).map_err(super::raised)
    }
}
