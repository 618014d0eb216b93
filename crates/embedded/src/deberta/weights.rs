//! Reads tensors from the safetensors file one at a time, so that the file is never all in memory.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use half::f16;
use safetensors::Dtype;
use safetensors::tensor::Metadata;

use crate::ModelError;

const HALF: usize = size_of::<f16>();

pub(super) struct Weights {
    path: PathBuf,
    file: File,
    tensors: Metadata,
    data_start: u64,
}

impl Weights {
    pub(super) fn open(path: &Path) -> Result<Self, ModelError> {
        let open = || -> io::Result<Self> {
            let mut file = File::open(path)?;
            let mut length = [0; 8];
            file.read_exact(&mut length)?;
            let length = u64::from_le_bytes(length);
            let header = io::BufReader::new((&file).take(length));
            let tensors: Metadata = serde_json::from_reader(header)
                .map_err(|_| io::Error::other("it is not a safetensors file"))?;
            let data_start = length.saturating_add(8);
            if file.metadata()?.len() < data_start.saturating_add(tensors.data_len() as u64) {
                return Err(io::Error::other("the file is cut short"));
            }
            Ok(Self { path: path.to_owned(), file, tensors, data_start })
        };
        open().map_err(|cause| ModelError::unreadable(path, cause))
    }

    /// The whole of a tensor, which must have this shape.
    pub(super) fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelError> {
        let mut values = vec![0.0; shape.iter().product()];
        self.read(self.locate(name, shape)?, &mut values)?;
        Ok(values)
    }

    /// Where a tensor starts in the file.
    pub(super) fn locate(&self, name: &str, shape: &[usize]) -> Result<u64, ModelError> {
        let fitting = self.tensors.info(name).filter(|t| t.dtype == Dtype::F16 && t.shape == shape);
        let other_model = || format!("it holds another model, with no F16 {name} of {shape:?}");
        let tensor = fitting.ok_or_else(|| ModelError::unreadable(&self.path, other_model()))?;
        Ok(self.data_start + tensor.data_offsets.0 as u64)
    }

    /// Fills `row` with one row of the matrix at `start`.
    pub(super) fn read_row(&self, start: u64, at: u32, row: &mut [f32]) -> Result<(), ModelError> {
        self.read(start + u64::from(at) * (row.len() * HALF) as u64, row)
    }

    fn read(&self, offset: u64, values: &mut [f32]) -> Result<(), ModelError> {
        let mut bytes = vec![0; values.len() * HALF];
        let mut file = &self.file;
        let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes));
        read.map_err(|cause| ModelError::unreadable(&self.path, cause))?;
        for (value, half) in values.iter_mut().zip(bytes.as_chunks().0) {
            *value = f16::from_le_bytes(*half).to_f32_const();
        }
        Ok(())
    }
}
