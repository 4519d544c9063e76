use super::Kind;

/// A set of node kinds.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct KindSet(u128);

impl KindSet {
    pub const EMPTY: Self = Self(0);
    pub const ALL: Self = Self::of(Kind::ALL);

    pub const fn of(kinds: &[Kind]) -> Self {
        Self::EMPTY.with(kinds)
    }

    pub const fn with(mut self, kinds: &[Kind]) -> Self {
        let mut index = 0;
        while index < kinds.len() {
            self.0 |= 1 << kinds[index] as u8;
            index += 1;
        }
        self
    }

    pub const fn without(self, kinds: &[Kind]) -> Self {
        self.minus(Self::of(kinds))
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn minus(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub const fn contains(self, kind: Kind) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = Kind> + Clone {
        std::iter::from_fn(move || {
            let kind = Kind::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(*kind)
        })
    }
}

impl FromIterator<Kind> for KindSet {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        kinds.into_iter().fold(Self::EMPTY, |set, kind| set.with(&[kind]))
    }
}

impl std::fmt::Debug for KindSet {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_set().entries(self.iter()).finish()
    }
}
