//! How well probabilities match the right ones.

use playcall_core::answer::likeliest;

const BANDS: usize = 10;

/// Running marks for a set of answers.
#[derive(Clone, Debug, Default)]
pub struct Scorecard {
    count: u32,
    agreed: u32,
    squared_error: f64,
    /// By how likely the favourite was said to be: that less how likely it really was, summed.
    overconfidence: [f64; BANDS],
}

impl Scorecard {
    /// Whether the outcome at `pick` is the right one, or ties for it.
    pub fn agrees(pick: usize, right: &[f64]) -> bool {
        right.get(pick).is_some_and(|own| right.iter().all(|other| *other <= own + 1e-9))
    }

    /// Marks one answer.
    pub fn add(&mut self, given: &[f64], right: &[f64]) {
        let pick = likeliest(given);
        let Some((said, real)) = given.get(pick).zip(right.get(pick)) else { return };
        self.count += 1;
        self.agreed += u32::from(Self::agrees(pick, right));
        self.squared_error +=
            given.iter().zip(right).map(|(given, right)| (given - right).powi(2)).sum::<f64>();
        self.overconfidence[((said * BANDS as f64) as usize).min(BANDS - 1)] += said - real;
    }

    /// The share whose favourite was right.
    pub fn agreement(&self) -> Option<f64> {
        self.mean(self.agreed.into())
    }

    /// The Brier score: 0 is perfect, and 2 is sure and wrong.
    pub fn brier(&self) -> Option<f64> {
        self.mean(self.squared_error)
    }

    /// The expected calibration error: how far the favourite's probability is off, in ten bands.
    pub fn calibration_error(&self) -> Option<f64> {
        self.mean(self.overconfidence.iter().map(|gap| gap.abs()).sum())
    }

    /// How much too high the favourite's probability is on the whole.
    pub fn overconfidence(&self) -> Option<f64> {
        self.mean(self.overconfidence.iter().sum())
    }

    fn mean(&self, total: f64) -> Option<f64> {
        (self.count > 0).then(|| total / f64::from(self.count))
    }
}
