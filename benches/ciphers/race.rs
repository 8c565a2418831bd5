//! Timing many cases on a machine whose speed drifts: they take turns, in shuffled rounds.

use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

/// How long a case runs at each turn, at least.
const TURN: Duration = Duration::from_millis(5);

pub fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

/// The cases to time, each of them a cell of the table.
#[derive(Default)]
pub struct Race<'a>(Vec<Case<'a>>);

struct Case<'a> {
    cell: (&'a str, &'a str),
    bytes: usize,
    run: Box<dyn FnMut() -> Duration + 'a>,
    /// In GB/s, one for each round.
    speeds: Vec<f64>,
}

impl<'a> Race<'a> {
    /// Adds a case. `run` works through `bytes`, and returns the time that counts.
    pub fn add(
        &mut self,
        cell: (&'a str, &'a str),
        bytes: usize,
        mut run: impl FnMut() -> Duration + 'a,
    ) {
        // The first run pays for touching the memory.
        run();
        self.0.push(Case { cell, bytes, run: Box::new(run), speeds: Vec::new() });
    }

    pub fn run_round(&mut self) {
        let shuffle = RandomState::new();
        self.0.sort_by_cached_key(|case| shuffle.hash_one(case.cell));
        for case in &mut self.0 {
            let (mut bytes, mut time) = (0, Duration::ZERO);
            while time < TURN {
                time += (case.run)();
                bytes += case.bytes;
            }
            case.speeds.push(bytes as f64 / time.as_nanos() as f64);
        }
    }

    pub fn speed(&self, row: &str, column: &str) -> Option<Speed> {
        let mut speeds = self.0.iter().find(|case| case.cell == (row, column))?.speeds.clone();
        speeds.sort_by(f64::total_cmp);
        let [low, median, high] = [1, 2, 3].map(|quarters| speeds[speeds.len() * quarters / 4]);
        Some(Speed { median, spread: (high - low) / 2.0 / median })
    }
}

pub struct Speed {
    /// In GB/s.
    pub median: f64,
    /// Half the distance between the quartiles, as a part of the median.
    spread: f64,
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.2} ±{:.0}%", self.median, 100.0 * self.spread)
    }
}
