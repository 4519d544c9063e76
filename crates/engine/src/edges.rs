//! Sets of control-flow edges.

use std::iter;

const WORD_BITS: u32 = u64::BITS;

/// A bitmap of edges, by the engine's own numbers. It grows as needed.
#[derive(Clone, Debug, Default)]
pub struct EdgeSet {
    words: Vec<u64>,
}

impl EdgeSet {
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.words.iter().all(|&word| word == 0)
    }

    pub fn contains(&self, edge: u32) -> bool {
        let (index, bit) = locate(edge);
        self.words.get(index).is_some_and(|word| word & bit != 0)
    }

    /// Returns whether the edge is new.
    pub fn insert(&mut self, edge: u32) -> bool {
        let (index, bit) = locate(edge);
        if index >= self.words.len() {
            self.words.resize(index + 1, 0);
        }
        let new = self.words[index] & bit == 0;
        self.words[index] |= bit;
        new
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        set_bits(self.words.iter().copied())
    }

    /// The edges that `known` lacks, in ascending order.
    pub fn difference(&self, known: &Self) -> impl Iterator<Item = u32> {
        let (shared, beyond) = self.words.split_at(self.words.len().min(known.words.len()));
        set_bits(iter::zip(shared, &known.words).map(|(word, known)| word & !known).chain(beyond.iter().copied()))
    }

    pub(crate) fn clear(&mut self) {
        self.words.clear();
    }

    /// Becomes a copy of an engine's bitmap, without edge 0, which shells use for "already reported".
    pub(crate) fn load(&mut self, bitmap: &[[u8; 8]]) {
        self.words.clear();
        self.words.extend(bitmap.iter().map(|&bytes| u64::from_le_bytes(bytes)));
        if let Some(first) = self.words.first_mut() {
            *first &= !1;
        }
    }
}

impl Extend<u32> for EdgeSet {
    fn extend<I: IntoIterator<Item = u32>>(&mut self, edges: I) {
        for edge in edges {
            self.insert(edge);
        }
    }
}

impl FromIterator<u32> for EdgeSet {
    fn from_iter<I: IntoIterator<Item = u32>>(edges: I) -> Self {
        let mut set = Self::default();
        set.extend(edges);
        set
    }
}

fn locate(edge: u32) -> (usize, u64) {
    ((edge / WORD_BITS) as usize, 1 << (edge % WORD_BITS))
}

fn set_bits(words: impl Iterator<Item = u64>) -> impl Iterator<Item = u32> {
    words.enumerate().filter(|&(_, word)| word != 0).flat_map(|(index, word)| {
        iter::successors(Some(word), |word| Some(word & (word - 1)).filter(|&rest| rest != 0))
            .map(move |word| index as u32 * WORD_BITS + word.trailing_zeros())
    })
}
