//! Picks few sets that cover all that the many do.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use roaring::RoaringBitmap;

/// Says of each set whether it is needed beside `given`. Of two that add as much, the smaller `size` wins.
///
/// The greedy choice comes first. Then those go that later choices have made superfluous.
pub fn cover(given: &RoaringBitmap, sets: &[(&RoaringBitmap, usize)]) -> Vec<bool> {
    let mut heap: BinaryHeap<_> =
        sets.iter().zip(0..).map(|(&(set, size), at)| (set.len(), Reverse((size, at)))).collect();
    let (mut covered, mut picks) = (given.clone(), Vec::new());
    // What a set adds only ever falls, so one that is still on top after a fresh count is the best.
    while let Some((counted, key @ Reverse((_, at)))) = heap.pop() {
        let (set, _): (&RoaringBitmap, _) = sets[at];
        match set.difference_len(&covered) {
            0 => {}
            adds if adds < counted => heap.push((adds, key)),
            _ => {
                picks.push((at, set - &covered));
                covered |= set;
            }
        }
    }
    let (mut needed, mut later) = (vec![false; sets.len()], RoaringBitmap::new());
    for (at, added) in picks.into_iter().rev() {
        needed[at] = !added.is_subset(&later);
        if needed[at] {
            later |= sets[at].0;
        }
    }
    needed
}

#[cfg(test)]
mod tests {
    use roaring::MultiOps;

    use super::*;

    fn kept(given: &RoaringBitmap, sets: &[RoaringBitmap]) -> Vec<usize> {
        let sized: Vec<_> = sets.iter().zip((0..sets.len()).rev()).collect();
        cover(given, &sized).into_iter().zip(0..).filter_map(|(needed, at)| needed.then_some(at)).collect()
    }

    #[test]
    fn the_fewest_and_then_the_smallest_stay() {
        let check = |given: &[u32], sets: &[&[u32]], expected: &[usize]| {
            let sets: Vec<RoaringBitmap> = sets.iter().map(|set| set.iter().collect()).collect();
            assert_eq!(kept(&given.iter().collect(), &sets), expected, "{sets:?}");
        };
        check(&[], &[&[]], &[]);
        check(&[], &[&[1], &[1, 2], &[2]], &[1]);
        check(&[], &[&[1], &[1]], &[1]);
        check(&[1, 2], &[&[1, 2], &[3]], &[1]);
        check(&[], &[&[1, 2, 3, 4], &[1, 2, 5], &[3, 4, 6]], &[1, 2]);
    }

    #[test]
    fn nothing_is_lost() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut set = || (0..rng.u32(..12)).map(|_| rng.u32(..40)).collect::<RoaringBitmap>();
        for _ in 0..200 {
            let (given, sets) = (set(), std::iter::repeat_with(&mut set).take(20).collect::<Vec<_>>());
            let covered = kept(&given, &sets).into_iter().map(|at| &sets[at]).union();
            assert_eq!(covered | &given, sets.iter().union() | &given);
        }
    }
}
