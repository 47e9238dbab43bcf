//! Matrices of constants.

use nalgebra::SMatrix;

use crate::Real;

/// A matrix of constants, narrowed from nalgebra's, that multiplies vectors of lanes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Matrix<const ROWS: usize, const COLUMNS: usize>([[f32; ROWS]; COLUMNS]);

impl<const ROWS: usize, const COLUMNS: usize> From<SMatrix<f64, ROWS, COLUMNS>> for Matrix<ROWS, COLUMNS> {
    #[inline]
    fn from(matrix: SMatrix<f64, ROWS, COLUMNS>) -> Self {
        Self(matrix.data.0.map(|column| column.map(|value| value as f32)))
    }
}

impl<const ROWS: usize, const COLUMNS: usize> Matrix<ROWS, COLUMNS> {
    /// Its entries, column after column.
    pub fn entries_mut(&mut self) -> &mut [f32] {
        self.0.as_flattened_mut()
    }

    /// Multiplies a vector. One that is a component short is a point: its last component is 1.
    #[cfg_attr(optimized, inline(always))]
    pub fn times<R: Real, const N: usize>(&self, vector: [R; N]) -> [R; ROWS] {
        const { assert!(N == COLUMNS || N + 1 == COLUMNS) };
        let mut product = [vector[0]; ROWS];
        for (row, sum) in product.iter_mut().enumerate() {
            *sum *= self.0[0][row];
            for (value, column) in vector[1..].iter().zip(&self.0[1..]) {
                *sum += *value * column[row];
            }
            if N < COLUMNS {
                *sum += self.0[COLUMNS - 1][row];
            }
        }
        product
    }
}
