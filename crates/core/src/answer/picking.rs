//! Turns what a model believes about one question into a pick.

use super::belief::{likeliest, rounded};
use super::{Belief, Pick};
use crate::reason::{Refusal, Why};
use crate::request::{Criteria, Question};
use crate::rules::Rules;

/// A favourite this likely is taken without a draw.
const OUTRIGHT: f64 = 0.70;
/// No outcome is drawn as if it were less likely than this.
const LEAST_CHANCE: f64 = 0.05;
/// Renormalising moves a probability by a rounding error, which must not cross a threshold.
const ROUNDING: f64 = 1e-9;

/// One question at the moment of delivery.
pub(crate) struct Picker<'a> {
    pub(crate) rules: &'a Rules,
    /// The question as it was asked.
    pub(crate) asked: &'a Question,
    /// The question less the options withdrawn since.
    pub(crate) legal: &'a Question,
    /// What the agent is doing now.
    pub(crate) current: Option<&'a Pick>,
}

impl Picker<'_> {
    pub(crate) fn pick(
        &self,
        belief: &Belief,
        draw: impl FnOnce() -> f64,
    ) -> Result<Pick, Refusal> {
        let spread = match belief {
            Belief::Bare(pick) if pick.is_legal(self.legal) => return Ok(pick.clone()),
            Belief::Bare(_) => return Err(withdrawn()),
            Belief::Spread(spread) => spread,
        };
        let outcomes: Vec<Pick> = match self.asked.criteria() {
            Criteria::Choice(options) => options.iter().map(|(id, _)| id.as_str().into()).collect(),
            Criteria::YesNo { .. } => vec![true.into(), false.into()],
            Criteria::Score(_) => return self.weighted_level(spread),
        };
        let (mut picks, mut chances): (Vec<Pick>, Vec<f64>) =
            outcomes.into_iter().zip(spread).filter(|(pick, _)| pick.is_legal(self.legal)).unzip();

        let total: f64 = chances.iter().sum();
        if total <= 0.0 {
            return Err(withdrawn());
        }
        // Judged before renormalising: withdrawing the favourite makes the model no surer.
        self.check_sure(&chances)?;
        chances.iter_mut().for_each(|chance| *chance /= total);

        let best = likeliest(&chances);
        let current = picks.iter().position(|pick| Some(pick) == self.current);
        let kept = current.filter(|&at| self.sticks(chances[best] - chances[at]));
        let chosen = kept.unwrap_or_else(|| match self.rules.sample {
            Some(true) if chances[best] + ROUNDING < OUTRIGHT => sample(&chances, draw()),
            _ => best,
        });
        Ok(picks.swap_remove(chosen))
    }

    fn weighted_level(&self, spread: &[f64]) -> Result<Pick, Refusal> {
        self.check_sure(spread)?;
        let level = rounded(spread.iter().zip(0..).map(|(p, at)| p * f64::from(at)).sum(), 2);
        Ok(match self.current {
            Some(current @ Pick::Score(held))
                if current.is_legal(self.legal) && self.sticks((level - held).abs()) =>
            {
                current.clone()
            }
            _ => Pick::Score(level),
        })
    }

    fn sticks(&self, gap: f64) -> bool {
        self.rules.sticky.is_some_and(|margin| gap <= margin + ROUNDING)
    }

    fn check_sure(&self, chances: &[f64]) -> Result<(), Refusal> {
        let top = chances.iter().copied().fold(0.0, f64::max);
        match self.rules.least_probability {
            Some(least) if top + ROUNDING < least => {
                let message = format!("the likeliest answer has {top:.3}; the rules need {least}");
                Err(Refusal::new(Why::Unsure, message))
            }
            _ => Ok(()),
        }
    }
}

fn withdrawn() -> Refusal {
    Refusal::new(Why::Stale, "what the model picked has been withdrawn")
}

/// A softmax at temperature 2 over log-probabilities, which is a square root.
fn sample(chances: &[f64], draw: f64) -> usize {
    let weights = chances.iter().map(|chance| chance.max(LEAST_CHANCE).sqrt());
    let mut left = draw * weights.clone().sum::<f64>();
    let reached = weights.clone().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or(chances.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::sample;

    #[test]
    fn the_draw_changes_option_at_the_flattened_chances() {
        let spread = [0.60, 0.30, 0.08, 0.02];
        for (option, edge) in [0.4236, 0.7231, 0.8777].into_iter().enumerate() {
            assert_eq!(sample(&spread, edge - 0.0002), option);
            assert_eq!(sample(&spread, edge + 0.0002), option + 1);
        }
        assert_eq!(sample(&spread, 0.75), 2);
        assert_eq!(sample(&[0.69, 0.31], 0.5986), 0);
        assert_eq!(sample(&[0.69, 0.31], 0.5988), 1);
    }
}
