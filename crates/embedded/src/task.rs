//! One request's way through the network, a layer at a time.

use std::collections::{HashMap, HashSet, VecDeque};

use hashlink::LruCache;
use parking_lot::Mutex;
use playcall_core::provider::{Reply, Usage};
use serde_json::{Map, Value, json};

use crate::deberta::{LAYERS, Pass};
use crate::plan::{Plan, Planned, pair};
use crate::{ModelError, Network};

/// A layer of a batch is the longest that urgent work waits. Larger batches are no faster.
const BATCH_TOKENS: usize = 384;
const TEMPERATURE: f64 = 1.5;
const PRIORS_KEPT: usize = 4096;

/// The margins of sequences with the blank premise, which games ask about again and again.
pub(crate) struct Priors(Mutex<LruCache<Vec<u32>, f32>>);

impl Default for Priors {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(PRIORS_KEPT)))
    }
}

pub(crate) struct Task {
    plan: Plan,
    /// Priors come first, so that even an abandoned task makes the next one cheaper.
    unscored: VecDeque<Vec<u32>>,
    priors_unscored: usize,
    /// Each sequence's entailment logit less the other.
    margins: HashMap<Vec<u32>, f32>,
    batch: Option<(Vec<Vec<u32>>, Pass)>,
    tokens: usize,
}

pub(crate) struct Step {
    /// How much was done, in tokens taken through the whole network.
    pub(crate) tokens: f64,
    pub(crate) reply: Option<Reply>,
}

impl Task {
    pub(crate) fn new(plan: Plan, priors: &Priors) -> Self {
        let outcomes =
            || plan.questions.iter().flat_map(|q| q.outcomes.iter().map(move |o| (q, o)));
        let mut seen = HashSet::new();
        let (mut unscored, mut margins) = (VecDeque::new(), HashMap::new());
        for prior in outcomes().map(|(_, outcome)| pair(&plan.blank_premise, &outcome.hypothesis)) {
            match priors.0.lock().get(&prior) {
                Some(margin) => _ = margins.insert(prior, *margin),
                None if seen.insert(prior.clone()) => unscored.push_back(prior),
                None => {}
            }
        }
        let priors_unscored = unscored.len();
        let pairs =
            outcomes().map(|(question, outcome)| pair(&question.premise, &outcome.hypothesis));
        unscored.extend(pairs.filter(|pair| seen.insert(pair.clone())));
        let tokens = unscored.iter().map(Vec::len).sum();
        Self { plan, unscored, priors_unscored, margins, batch: None, tokens }
    }

    pub(crate) fn tokens(&self) -> usize {
        self.tokens
    }

    pub(crate) fn step(
        &mut self,
        network: &mut Network,
        priors: &Priors,
    ) -> Result<Step, ModelError> {
        let (sequences, mut pass) = match self.batch.take() {
            Some(batch) => batch,
            None => {
                let sequences = self.next_batch();
                let pass = network.begin(&sequences)?;
                (sequences, pass)
            }
        };
        let tokens = sequences.iter().map(Vec::len).sum::<usize>() as f64 / LAYERS as f64;
        let Some(logits) = network.step(&mut pass)? else {
            self.batch = Some((sequences, pass));
            return Ok(Step { tokens, reply: None });
        };
        for (sequence, [entailed, other]) in sequences.into_iter().zip(logits) {
            if let Some(fewer) = self.priors_unscored.checked_sub(1) {
                self.priors_unscored = fewer;
                priors.0.lock().insert(sequence.clone(), entailed - other);
            }
            self.margins.insert(sequence, entailed - other);
        }
        Ok(Step { tokens, reply: self.unscored.is_empty().then(|| self.reply()) })
    }

    fn next_batch(&mut self) -> Vec<Vec<u32>> {
        let mut tokens = 0;
        let fits = |next: &&Vec<u32>| {
            tokens += next.len();
            tokens <= BATCH_TOKENS.max(next.len())
        };
        let count = self.unscored.iter().take_while(fits).count();
        self.unscored.drain(..count).collect()
    }

    fn reply(&self) -> Reply {
        let answers = self.plan.questions.iter().map(|q| (q.id.clone(), self.answer(q)));
        let usage = Usage::new(self.tokens as u64, 0);
        Reply::new(answers.collect()).usage(usage)
    }

    fn answer(&self, question: &Planned) -> Value {
        let weight = |hypothesis: &[u32]| {
            let margin =
                |premise| self.margins.get(&pair(premise, hypothesis)).copied().unwrap_or(0.0);
            (f64::from(margin(&question.premise) - margin(&self.plan.blank_premise)) / TEMPERATURE)
                .exp()
        };
        let weights: Vec<f64> =
            question.outcomes.iter().map(|o| weight(&o.hypothesis) * o.odds).collect();
        let total: f64 = weights.iter().sum();
        // Six decimals hide the last bits, which vary with the processor and the batch.
        let mut chances = weights.iter().map(|weight| (weight / total * 1e6).round() / 1e6);
        if question.yes_no {
            return json!({ "noul": chances.next() });
        }
        let keys = question.outcomes.iter().map(|outcome| outcome.key.clone());
        json!({ "probabilities": keys.zip(chances.map(Value::from)).collect::<Map<_, _>>() })
    }
}
