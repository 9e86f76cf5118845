//! Literals, and the hash of the few bytes (a gram) by which one is looked for.

/// Setting this bit in every byte folds ASCII case. It also merges some punctuation, which is harmless.
pub const FOLD: u32 = 0x2020_2020;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, serde::Deserialize, serde::Serialize)]
pub struct Literal {
    pub bytes: Vec<u8>,
    /// Whether ASCII case is ignored. If so, `bytes` is lower case.
    pub folded: bool,
}

impl Literal {
    /// `start` may lie beyond the text.
    #[inline]
    pub fn is_at(&self, text: &[u8], start: usize) -> bool {
        let Some(stored) = text.get(start..).and_then(|rest| rest.get(..self.bytes.len())) else {
            return false;
        };
        if self.folded { stored.eq_ignore_ascii_case(&self.bytes) } else { stored == self.bytes }
    }
}

/// One for each half of a gram.
#[inline]
pub fn multipliers(width: usize) -> [u32; 2] {
    [0x9e37_79b1, if width > 4 { 0x85eb_ca6b } else { 0 }]
}

#[inline(always)]
pub fn folded(bytes: &[u8; 4]) -> u32 {
    u32::from_le_bytes(*bytes) | FOLD
}

/// The word at `offset`, padded if the bytes end sooner.
#[inline]
pub fn word(bytes: &[u8], offset: usize) -> u32 {
    let padded = || std::array::from_fn(|at| bytes.get(offset + at).copied().unwrap_or(0));
    folded(&bytes.get(offset..).and_then(<[u8]>::first_chunk).copied().unwrap_or_else(padded))
}

#[inline]
pub fn hash(bytes: &[u8], width: usize) -> u32 {
    let [first, second] = multipliers(width);
    word(bytes, 0).wrapping_mul(first).wrapping_add(word(bytes, 4).wrapping_mul(second))
}
