//! The stored vectors in memory, and how close each is to a query's.

use bugsig_core::Error;
use bugsig_store::Store;

use crate::search::DocumentId;

/// More than the model reads.
const TEXT_BYTES: usize = 4096;

pub fn text_to_embed(title: &str, body: &str) -> String {
    let [title, body] = [title, body.trim_start()].map(|text| &text[..text.floor_char_boundary(TEXT_BYTES)]);
    format!("{title}\n{body}")
}

/// Only a vector's direction counts, so it is scaled to fill a signed byte for each dimension.
pub fn as_bytes(vector: &[f32]) -> Vec<u8> {
    let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
    vector.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect()
}

#[derive(Clone)]
pub struct Direction {
    bytes: Box<[u8]>,
    length: f32,
}

impl Direction {
    /// `None` for the vector of a text that the model cannot read.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let length = dot(bytes, bytes).sqrt();
        (length > 0.0).then(|| Self { bytes: bytes.into(), length })
    }

    fn cosine(&self, other: &Self) -> f32 {
        dot(&self.bytes, &other.bytes) / (self.length * other.length)
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn dot(one: &[u8], other: &[u8]) -> f32 {
    let signed = |byte: &u8| i32::from(byte.cast_signed());
    one.iter().zip(other).map(|(one, other)| signed(one) * signed(other)).sum::<i32>() as f32
}

/// By the bugs' numbers, which is the order in which a search visits them.
pub struct Vectors(Vec<Option<Direction>>);

impl Vectors {
    pub fn load(store: &Store) -> Result<Self, Error> {
        let mut vectors = Vec::new();
        store.each_vector(|number, bytes| {
            vectors.resize(number as usize, None);
            vectors.push(Direction::new(bytes));
        })?;
        Ok(Self(vectors))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, id: DocumentId) -> Option<&Direction> {
        let DocumentId::Stored(number) = id else { return None };
        self.0.get(number as usize)?.as_ref()
    }
}

/// A query's vector, and those that it is compared with.
#[derive(Clone, Copy)]
pub struct Meaning<'a> {
    /// A replayed bug may have none.
    pub query: Option<&'a Direction>,
    pub vectors: &'a Vectors,
}

impl Meaning<'_> {
    pub fn cosine(self, id: DocumentId) -> Option<f32> {
        Some(self.vectors.of(id)?.cosine(self.query?))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(bugsig_testing::seeded(100))]
        #[test]
        fn bytes_keep_the_cosine(pairs in prop::collection::vec((-3f32..3.0, -3f32..3.0), 384)) {
            let (one, other): (Vec<f32>, Vec<f32>) = pairs.into_iter().map(|(a, b)| (a, a + b)).unzip();
            let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
            let exact = dot(&one, &other) / (dot(&one, &one) * dot(&other, &other)).sqrt();
            let [one, other] = [one, other].map(|vector| Direction::new(&as_bytes(&vector)).unwrap());
            prop_assert!((one.cosine(&other) - exact).abs() < 0.005);
        }
    }
}
