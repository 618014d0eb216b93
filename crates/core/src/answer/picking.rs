//! Turns what a model believes about one question into a pick.

use super::belief::{likeliest, rounded};
use super::{Belief, Pick};
use crate::reason::{Refusal, Why};
use crate::request::{Bias, Criteria, Question};
use crate::rules::{Rules, Sampling};

/// A favourite this likely is taken without a draw.
const OUTRIGHT: f64 = 0.70;
/// When sampling, no outcome is drawn as if it were less likely than this.
const LEAST_CHANCE: f64 = 0.05;
/// The same under the rule `skill`.
const LEAST_CHANCE_OF_A_MISTAKE: f64 = 0.001;
/// Renormalising moves a probability by a rounding error, which must not cross a threshold.
const ROUNDING: f64 = 1e-9;

/// How a pick is made from probabilities, where the rules do not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picking {
    /// As from any model's.
    AsAModel,
    /// The highest.
    Highest,
    /// A draw by the probabilities themselves.
    Drawn,
    /// The highest, which is the floor's pick. No rules apply but `skill` and `bias`.
    Script,
    /// The answer at this place, whatever the rules.
    Chosen(usize),
}

/// One question at the moment of delivery. The rules apply in this order: withdrawals, bias, least
/// probability, skill, sticky.
#[derive(Clone, Copy)]
pub(crate) struct Picker<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) biases: &'a [Bias],
    pub(crate) id: &'a str,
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
        picking: Picking,
        draw: impl FnOnce() -> f64,
    ) -> Result<Pick, Refusal> {
        let spread = match belief {
            Belief::Bare(pick) if pick.is_legal(self.legal) => return Ok(self.keep(pick, draw)),
            Belief::Bare(_) => return Err(withdrawn()),
            Belief::Spread(spread) => spread,
        };
        let answers = Pick::all(self.asked).into_iter().zip(spread);
        let (mut picks, mut chances): (Vec<Pick>, Vec<f64>) =
            answers.filter(|(pick, _)| pick.is_legal(self.legal)).unzip();
        if let Picking::Chosen(place) = picking {
            return picks.into_iter().nth(place).ok_or_else(withdrawn);
        }
        let total: f64 = chances.iter().sum();
        if total <= 0.0 {
            return Err(withdrawn());
        }
        self.apply_biases(&picks, &mut chances, total);
        // Judged before renormalising: withdrawing the favourite makes the model no surer.
        self.check_sure(&chances)?;
        let is_a_score = matches!(self.asked.criteria(), Criteria::Score(_));
        if is_a_score && picking == Picking::AsAModel && self.lowered_skill().is_none() {
            return Ok(self.weighted_level(&chances));
        }
        chances.iter_mut().for_each(|chance| *chance /= total);

        let best = likeliest(&chances);
        let current = self.current.filter(|pick| pick.is_legal(self.legal));
        let current = current.and_then(|pick| pick.place(self.legal));
        if let Some(kept) = current.filter(|&at| self.sticks(chances[best] - chances[at])) {
            return Ok(picks.swap_remove(kept));
        }
        let samples = match self.rules.sample {
            _ if is_a_score => false,
            Some(Sampling::Always) => true,
            Some(Sampling::UnlessPractised) => picking == Picking::AsAModel,
            Some(Sampling::Never) | None => false,
        };
        let chosen = match self.lowered_skill() {
            Some(skill) => with_mistakes(&chances, skill, draw()),
            None if samples && chances[best] + ROUNDING < OUTRIGHT => sample(&chances, draw()),
            None if !samples && picking == Picking::Drawn => drawn(&chances, draw()),
            None => best,
        };
        Ok(picks.swap_remove(chosen))
    }

    /// A pick that has no probabilities behind it, or under the rule `skill` sometimes any other.
    pub(crate) fn keep(&self, pick: &Pick, draw: impl FnOnce() -> f64) -> Pick {
        let Some(skill) = self.lowered_skill() else { return pick.clone() };
        let (mut any, draw) = (Pick::all(self.legal), draw());
        if draw < skill || any.is_empty() {
            return pick.clone();
        }
        let place = drawn(&vec![1.0; any.len()], (draw - skill) / (1.0 - skill));
        any.swap_remove(place)
    }

    fn lowered_skill(&self) -> Option<f64> {
        self.rules.skill.filter(|skill| *skill < 1.0)
    }

    /// The chances still add up to `total`. Biases that would leave no answer at all are ignored.
    fn apply_biases(&self, picks: &[Pick], chances: &mut [f64], total: f64) {
        let biases = || self.biases.iter().filter(|bias| bias.question == self.id);
        if biases().next().is_none() {
            return;
        }
        let factor = |pick: &Pick| -> f64 {
            let name = pick.to_string();
            let is_its = |bias: &&Bias| match pick {
                Pick::YesNo(yes) if bias.option == yes.to_string() => true,
                _ => bias.option == name,
            };
            biases().filter(is_its).map(|bias| bias.factor).product()
        };
        let weights = Vec::from_iter(picks.iter().zip(&*chances).map(|(pick, p)| p * factor(pick)));
        let sum: f64 = weights.iter().sum();
        if sum.is_normal() {
            for (chance, weight) in chances.iter_mut().zip(weights) {
                *chance = weight / sum * total;
            }
        }
    }

    fn weighted_level(&self, spread: &[f64]) -> Pick {
        let level = rounded(spread.iter().zip(0..).map(|(p, at)| p * f64::from(at)).sum(), 2);
        match self.current {
            Some(current @ Pick::Score(held))
                if current.is_legal(self.legal) && self.sticks((level - held).abs()) =>
            {
                current.clone()
            }
            _ => Pick::Score(level),
        }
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
    drawn(&Vec::from_iter(chances.iter().map(|chance| chance.max(LEAST_CHANCE).sqrt())), draw)
}

fn with_mistakes(chances: &[f64], skill: f64, draw: f64) -> usize {
    // Shares of the favourite's chance, so that a high power cannot make every weight zero.
    let (top, power) = (chances[likeliest(chances)], skill / (1.0 - skill));
    // libm gives the same bits on every platform, which the system's own `pow` does not.
    let weight = |chance: &f64| libm::pow(chance.max(LEAST_CHANCE_OF_A_MISTAKE) / top, power);
    drawn(&Vec::from_iter(chances.iter().map(weight)), draw)
}

/// The place on which a draw from 0 to 1 falls, when each has a share by its weight.
pub fn drawn(weights: &[f64], draw: f64) -> usize {
    let mut left = draw * weights.iter().sum::<f64>();
    let reached = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    reached.unwrap_or(weights.len().saturating_sub(1))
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
