//! Planting the feet of a caller's own animation.

use std::cell::RefCell;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use surefoot::{Bone, Transform};

use crate::signals::apart;
use crate::{Error, raised};

/// Each a name, a parent and an offset.
pub type Bones = Vec<(String, Option<usize>, [f32; 3])>;

fn bones(given: Bones) -> Vec<Bone> {
    given.into_iter().map(|(name, parent, offset)| Bone::new(name, parent, offset)).collect()
}

fn transforms(numbers: &PyReadonlyArray1<f32>) -> PyResult<Vec<Transform>> {
    let whole = bytemuck::try_cast_slice(numbers.as_slice()?);
    Ok(whole.map_err(|_| Error::new_err("a transform has seven numbers"))?.to_vec())
}

#[pyfunction]
pub fn plant_feet<'py>(
    py: Python<'py>,
    skeleton: Bones,
    poses: PyReadonlyArray1<f32>,
    fps: f32,
) -> PyResult<Bound<'py, PyArray1<f32>>> {
    let mut poses = transforms(&poses)?;
    let planted = apart(py, move || surefoot::plant_feet(&bones(skeleton), &mut poses, fps).map(|()| poses))?;
    Ok(bytemuck::cast_vec(planted).into_pyarray(py))
}

#[pyclass(module = "surefoot._native")]
pub struct FootPlanter(surefoot::FootPlanter);

#[pymethods]
impl FootPlanter {
    #[new]
    fn new(skeleton: Bones, standing: PyReadonlyArray1<f32>) -> PyResult<Self> {
        surefoot::FootPlanter::new(&bones(skeleton), &transforms(&standing)?).map(Self).map_err(raised)
    }

    fn plant<'py>(
        &mut self,
        pose: PyReadonlyArray1<'py, f32>,
        root: [f32; crate::crowd::WIDTH],
        seconds: f32,
        contacts: Option<[bool; 2]>,
        ground: Option<Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let (mut planted, failure) = (transforms(&pose)?, RefCell::new(None));
        let height = |[x, y, z]: [f32; 3]| {
            let Some(ground) = ground.as_ref().filter(|_| failure.borrow().is_none()) else {
                return f32::NAN;
            };
            ground.call1((x, y, z)).and_then(|height| height.extract()).unwrap_or_else(|error| {
                failure.replace(Some(error));
                f32::NAN
            })
        };
        self.0.plant(&mut planted, bytemuck::cast(root), seconds, contacts, height).map_err(raised)?;
        failure.take().map_or_else(|| Ok(bytemuck::cast_vec(planted).into_pyarray(pose.py())), Err)
    }
}
