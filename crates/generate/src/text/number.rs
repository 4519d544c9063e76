//! The values of number and BigInt literals. A sign is an operator, so none is negative.

use fastrand::Rng;

use super::pick;
use crate::weights::choices;

choices! {
    /// A kind of number.
    pub enum NumberKind {
        /// An integer up to 16.
        Small = "small": 12.0,
        /// An integer up to about 1,000.
        Medium = "medium": 3.0,
        /// An integer near a power of two from 2^7 to 2^64, or near a limit of the language or of an engine.
        Boundary = "boundary": 3.0,
        /// For a BigInt, which has no fractions: any value of one or two machine words.
        Fraction = "fraction": 2.0,
        /// Denormal, huge or infinite. For a BigInt: many machine words.
        Extreme = "extreme": 1.0,
    }
}

/// Where representations change: bytes, code units, tagged and plain integers, floats, words.
const WIDTHS: &[u32] = &[7, 8, 8, 15, 16, 16, 24, 29, 30, 30, 31, 31, 31, 32, 32, 32, 52, 53, 53, 62, 63, 64];

/// The largest half float, surrogates, the last code point, a day, V8's longest string, a year and a time.
const LIMITS: &[u128] =
    &[65_504, 65_520, 0xd800, 0xdc00, 0x10_ffff, 86_400_000, 0x1fff_ffe8, 275_760, 8_640_000_000_000_000];

/// Where radices, digit counts, shifts, dates and small buffers end.
const THRESHOLDS: &[u128] = &[17, 20, 21, 24, 31, 32, 33, 36, 37, 53, 60, 63, 64, 65, 99, 100, 101, 256, 1000, 1024];

const EXTREMES: &[f64] = &[
    f64::INFINITY,
    f64::INFINITY,
    f64::MAX,
    f64::MIN_POSITIVE,
    f64::EPSILON,
    5e-324,
    1e21,
    1e-7,
    f32::MAX as f64,
    f32::MIN_POSITIVE as f64,
    // The smallest half float.
    1.0 / (1 << 24) as f64,
];

/// A `NumericLiteral`'s value: never negative, never NaN.
pub fn number(rng: &mut Rng, kind: NumberKind) -> f64 {
    match (kind, rng.u8(..6)) {
        (NumberKind::Fraction, 0) => f64::from(rng.u8(..8)) + 0.5,
        (NumberKind::Fraction, 1) => f64::from(rng.u8(1..)) / 16.0,
        (NumberKind::Fraction, 2) => f64::from(rng.u16(1..2000)) / pick(rng, &[10.0, 100.0, 1000.0]),
        (NumberKind::Fraction, 3) => pick(rng, &[0.5_f64, 1.0, 254.5, 2_147_483_647.5, 4_294_967_295.5]).next_down(),
        (NumberKind::Fraction, _) => rng.f64() * 10_f64.powi(rng.i32(-6..10)),
        (NumberKind::Extreme, 0) => f64::from_bits(rng.u64(1..f64::INFINITY.to_bits())),
        (NumberKind::Extreme, 1) => f64::from_bits(rng.u64(1..1 << 52) >> rng.u8(..40)),
        (NumberKind::Extreme, 2) => pick(rng, EXTREMES).next_down(),
        (NumberKind::Extreme, _) => pick(rng, EXTREMES),
        _ => integer(rng, kind) as f64,
    }
}

/// A `BigIntLiteral`'s `value`, which has no `n`.
pub fn bigint(rng: &mut Rng, kind: NumberKind) -> String {
    if kind != NumberKind::Extreme {
        return integer(rng, kind).to_string();
    }
    // Whole words, give or take a digit, so that carries and borrows run their length.
    let digits = 8 * rng.usize(2..=16) + rng.usize(..3) - 1;
    let random = |rng: &mut Rng, radix| (0..digits).map(|_| rng.digit(radix)).collect::<String>();
    match rng.u8(..5) {
        0 => format!("0x{}{}", pick(rng, &["7", "f"]), "f".repeat(digits - 1)),
        1 => format!("0x{}{}{}", pick(rng, &["1", "8"]), "0".repeat(digits - 2), rng.u8(..2)),
        2 => format!("0x{}", random(rng, 16)),
        3 => format!("1{}", "0".repeat(pick(rng, &[19, 38, 308, 309]))),
        _ => format!("{}{}", rng.u8(1..10), random(rng, 10)),
    }
}

fn integer(rng: &mut Rng, kind: NumberKind) -> u128 {
    match kind {
        NumberKind::Small => {
            let largest = pick(rng, &[2, 4, 10, 16]);
            rng.u128(..=largest)
        }
        NumberKind::Medium if rng.bool() => pick(rng, THRESHOLDS),
        NumberKind::Medium => rng.u128(17..=1000),
        NumberKind::Boundary => {
            let edge = match rng.u8(..8) {
                0 => pick(rng, LIMITS),
                1 => 1 << rng.u8(7..=64),
                _ => 1 << pick(rng, WIDTHS),
            };
            edge.saturating_add_signed(pick(rng, &[-2, -1, -1, -1, 0, 0, 0, 1]))
        }
        NumberKind::Fraction | NumberKind::Extreme => rng.u128(..) >> rng.u8(..100),
    }
}
