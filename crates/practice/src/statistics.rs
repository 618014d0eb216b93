//! Means, and how far they can be trusted.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// What some scores add up to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub(crate) count: usize,
    pub(crate) mean: f64,
    /// The standard deviation, or 0 for a lone score.
    pub(crate) spread: f64,
}

impl Sample {
    /// `None` if there are none.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = Vec::from_iter(values);
        let (count, mean) = (values.len(), values.iter().mean());
        let spread = if count > 1 { values.iter().std_dev() } else { 0.0 };
        mean.is_finite().then_some(Self { count, mean, spread })
    }

    /// The standard error of the mean.
    pub(crate) fn error(self) -> f64 {
        self.spread / (self.count as f64).sqrt()
    }

    /// Of the mean, at 95%, by Student's t. It takes two scores.
    pub(crate) fn interval(self) -> Option<[f64; 2]> {
        // Past this the normal distribution is as good, and the library's inverse is slow.
        const MOST_DEGREES: usize = 10_000;
        let degrees = (self.count - 1).min(MOST_DEGREES) as f64;
        let reach = StudentsT::new(0.0, 1.0, degrees).ok()?.inverse_cdf(0.975) * self.error();
        Some([self.mean - reach, self.mean + reach])
    }
}

/// How many scores of this spread bring the 95% interval of their mean within `reach` of it.
pub(crate) fn needed_for(reach: f64, spread: f64) -> f64 {
    if reach > 0.0 { (1.96 * spread / reach).powi(2) } else { f64::INFINITY }
}
