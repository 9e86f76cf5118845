//! The named arrays of a `model.safetensors`.

use ndarray::{Array, Dimension, IntoDimension};
use safetensors::{Dtype, SafeTensors};

pub struct Weights<'a>(SafeTensors<'a>);

impl<'a> Weights<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<Self, String> {
        SafeTensors::deserialize(bytes).map(Self).map_err(|why| format!("it is cut short or damaged ({why})"))
    }

    pub fn get<S: IntoDimension>(&self, name: &str, shape: S) -> Result<Array<f32, S::Dim>, String> {
        let shape = shape.into_dimension();
        let tensor = self.0.tensor(name).map_err(|_| format!("it has no `{name}`"))?;
        if tensor.dtype() != Dtype::F32 {
            return Err(format!("`{name}` holds {}, not F32", tensor.dtype()));
        }
        if tensor.shape() != shape.slice() {
            let [found, wanted] = [tensor.shape(), shape.slice()];
            return Err(format!("`{name}` has the shape {found:?}, but config.json asks for {wanted:?}"));
        }
        let values = tensor.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        Array::from_shape_vec(shape, values).map_err(|why| why.to_string())
    }
}
