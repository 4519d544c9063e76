//! Sets of code points and strings, known well enough to find a member.

use fastrand::Rng;

use crate::text::regexp::properties::COMMON;

const ATTEMPTS: usize = 24;

pub enum Set {
    /// Both ends are members.
    Range(u32, u32),
    String(Vec<u32>),
    Union(Vec<Set>),
    Intersection(Vec<Set>),
    Complement(Box<Set>),
}

impl Set {
    pub fn one(code: u32) -> Self {
        Self::Range(code, code)
    }

    pub fn of(members: &str) -> Self {
        Self::Union(members.chars().map(|member| Self::one(member.into())).collect())
    }

    pub fn complement(self) -> Self {
        Self::Complement(Box::new(self))
    }

    pub fn contains(&self, text: &[u32]) -> bool {
        match self {
            Self::Range(start, end) => matches!(text, [code] if (start..=end).contains(&code)),
            Self::String(codes) => codes == text,
            Self::Union(sets) => sets.iter().any(|set| set.contains(text)),
            Self::Intersection(sets) => sets.iter().all(|set| set.contains(text)),
            Self::Complement(set) => !set.contains(text),
        }
    }

    /// A member that passes the test, if a few guesses find one.
    pub fn member(&self, rng: &mut Rng, suits: impl Fn(&[u32]) -> bool) -> Option<Vec<u32>> {
        (0..ATTEMPTS).filter_map(|_| self.guess(rng)).find(|text| self.contains(text) && suits(text))
    }

    fn guess(&self, rng: &mut Rng) -> Option<Vec<u32>> {
        match self {
            &Self::Range(start, end) => Some(vec![[start, end, rng.u32(start..=end)][rng.usize(..4).min(2)]]),
            Self::String(codes) => Some(codes.clone()),
            Self::Union(sets) | Self::Intersection(sets) => rng.choice(sets)?.guess(rng),
            Self::Complement(_) => Some(vec![COMMON.chars().nth(rng.usize(..COMMON.chars().count()))?.into()]),
        }
    }
}
