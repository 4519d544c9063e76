//! Coverage over time, in block characters.

use std::time::Duration;

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

#[derive(Clone, Copy)]
pub struct HistoryPoint {
    /// Of fuzzing, over all runs.
    pub elapsed: Duration,
    pub edges: u64,
}

/// The rows of a chart, top first. It runs from no time and no edges to the last point and the most edges.
pub fn chart(points: &[HistoryPoint], width: usize, height: usize) -> Vec<String> {
    let end = points.last().map(|point| point.elapsed).unwrap_or_default();
    let most = points.iter().map(|point| point.edges).max().unwrap_or(0).max(1);
    let eighths_in = |column: usize| {
        let time = end * (column as u32 + 1) / width as u32;
        let edges =
            points[..points.partition_point(|point| point.elapsed <= time)].last().map_or(0, |point| point.edges);
        (edges * 8 * height as u64).div_ceil(most) as usize
    };
    let bars: Vec<usize> = (0..width).map(eighths_in).collect();
    (0..height).rev().map(|row| bars.iter().map(|bar| EIGHTHS[bar.saturating_sub(row * 8).min(8)]).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_column_shows_the_edges_at_its_time() {
        let points = [(2, 25), (3, 50), (5, 75), (6, 100)]
            .map(|(seconds, edges)| HistoryPoint { elapsed: Duration::from_secs(seconds), edges });
        assert_eq!(chart(&points, 6, 2), ["    ▄█", " ▄████"]);
        assert_eq!(chart(&[], 2, 1), ["  "]);
    }
}
