//! What arithmetic keeps between calls: the random generator and the clocks.

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use cpu_time::ProcessTime;
use dashu_base::BitTest;
use dashu_int::{IBig, UBig};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::evaluate::Step;

/// The arithmetic state of one engine.
pub struct State {
    generator: Xoshiro256PlusPlus,
    started: Instant,
    /// Empty between evaluations, and kept so that they need not allocate.
    pub(super) steps: Vec<Step>,
}

impl Default for State {
    fn default() -> State {
        let generator = Xoshiro256PlusPlus::seed_from_u64(entropy());
        State { generator, started: Instant::now(), steps: Vec::new() }
    }
}

fn entropy() -> u64 {
    RandomState::new().hash_one(())
}

impl State {
    /// Restarts the random numbers from `seed`, or else from a seed that the system picks.
    pub fn seed(&mut self, seed: Option<u64>) {
        self.generator = Xoshiro256PlusPlus::seed_from_u64(seed.unwrap_or_else(entropy));
    }

    /// A uniform float strictly between 0 and 1.
    pub fn random_float(&mut self) -> f64 {
        ((self.generator.next_u64() >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// A uniform integer from 0 up to `bound`, which is positive and is left out.
    pub(super) fn random_below(&mut self, bound: &IBig) -> IBig {
        let bits = (bound - IBig::ONE).bit_len();
        loop {
            let drawn = if bits <= 64 {
                IBig::from(self.generator.next_u64().unbounded_shr(64 - bits as u32))
            } else {
                let mut bytes = vec![0; bits.div_ceil(8)];
                self.generator.fill_bytes(&mut bytes);
                IBig::from(UBig::from_le_bytes(&bytes) >> (8 * bytes.len() - bits))
            };
            if drawn < *bound {
                return drawn;
            }
        }
    }

    /// The time since the engine started.
    pub fn uptime(&self) -> Duration {
        self.started.elapsed()
    }

    /// The processor time of the whole process, since an engine may move between threads.
    pub fn cpu_time() -> Duration {
        ProcessTime::try_now().map(|time| time.as_duration()).unwrap_or_default()
    }

    /// The time since the start of 1970.
    pub fn unix_time() -> Duration {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default()
    }
}
