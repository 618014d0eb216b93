//! A request of any kind, read from JSON.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use hashlink::LruCache;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::goals::{GoalsFields, Listed, Shortlist};
use super::ticket::Claim;
use super::{Error, convert, read};
use crate::goals::GoalChoice;
use crate::{
    Decided, Decision, Engine, Explanation, Picks, Priority, Questions, Request, Rules, State,
    Unexplained, Untyped, Use,
};

const REQUESTS_KEPT: usize = 64;
const LONGEST_KEPT: usize = 16 * 1024;

#[expect(clippy::large_enum_variant, reason = "it is never stored, and a box would slow each ask")]
pub(super) enum Asking {
    Untyped(Given<Untyped>),
    Goals(Given<GoalChoice<Listed>>, Shortlist),
}

/// A decision, with what a request of any kind may add to it.
pub(super) struct Given<D> {
    decision: D,
    common: Arc<Common>,
}

struct Common {
    agent: Option<Arc<str>>,
    facts: Option<State>,
    rules: Rules,
    bias: Biases,
}

/// By question, and then by option.
type Biases = BTreeMap<String, BTreeMap<String, Factor>>;

impl<D: Decision> Decision for Given<D> {
    type Answer = D::Answer;

    const KIND: &'static str = D::KIND;
    const USE: Use = D::USE;

    fn request(&self) -> Request {
        let mut request = self.decision.request();
        if let Some(facts) = &self.common.facts {
            request = request.facts(facts.clone());
        }
        for (question, factors) in &self.common.bias {
            for (option, Factor(factor)) in factors {
                request = request.bias(question, option, *factor);
            }
        }
        request
    }

    fn floor(&self, legal: &Questions) -> Picks {
        self.decision.floor(legal)
    }

    fn answer(&self, decided: &Decided) -> D::Answer {
        self.decision.answer(decided)
    }

    fn rules(&self) -> Rules {
        self.common.rules.or(self.decision.rules())
    }

    fn record(&self, answer: &D::Answer) -> Option<Value> {
        self.decision.record(answer)
    }
}

impl<D: Decision> Given<D> {
    fn explain(&self, engine: &Engine) -> Result<Explanation, Unexplained> {
        engine.explain_as(self.common.agent.as_deref(), self)
    }

    fn open(self, engine: &Engine, rules: Rules, will_wait: bool) -> crate::Ticket<D::Answer> {
        engine.open(self.common.agent.clone(), self.with(rules), will_wait)
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Untyped,
    Goals,
}

/// A game puts the same questions again and again, and reading them costs more than asking does.
pub(super) struct Reader {
    recent: Mutex<LruCache<String, Prepared>>,
}

impl Default for Reader {
    fn default() -> Self {
        Self { recent: Mutex::new(LruCache::new(REQUESTS_KEPT)) }
    }
}

impl Reader {
    pub(super) fn read(&self, state: &str, request: &str) -> Result<Asking, Error> {
        let state = State::from_json(state);
        if let Some(prepared) = self.recent.lock().get(request) {
            return Ok(prepared.about(state));
        }
        let mut fields: Map<String, Value> = read("request", request)?;
        let mut take = |name| fields.swap_remove(name).unwrap_or_default();
        let kind: Option<Kind> = convert("kind", take("kind"))?;
        let rules: Option<RuleFields> = convert("rules", take("rules"))?;
        let mut rules = rules.unwrap_or_default();
        let common = Arc::new(Common {
            agent: convert("agent", take("agent"))?,
            facts: Some(take("facts")).filter(|facts| !facts.is_null()).as_ref().map(State::of),
            bias: rules.bias.take().unwrap_or_default(),
            rules: rules.into(),
        });
        Ok(match kind.unwrap_or_default() {
            Kind::Untyped => {
                let fields = convert(r#"a request of the kind "untyped""#, fields.into())?;
                let prepared = Prepared::new(fields, common);
                let asking = prepared.about(state);
                // Facts change from ask to ask, so such a request would never be seen again.
                if request.len() <= LONGEST_KEPT && prepared.common.facts.is_none() {
                    self.recent.lock().insert(request.to_owned(), prepared);
                }
                asking
            }
            Kind::Goals => {
                let fields: GoalsFields =
                    convert(r#"a request of the kind "goals""#, fields.into())?;
                let choice = fields.about(state);
                let shortlist = Shortlist::of(&choice);
                Asking::Goals(Given { decision: choice, common }, shortlist)
            }
        })
    }
}

impl Asking {
    /// The use that it asks of, and its deadline.
    pub(super) fn needs(&self, engine: &Engine) -> (Use, Duration) {
        match self {
            Self::Untyped(decision) => (Untyped::USE, engine.deadline_of(decision)),
            Self::Goals(decision, _) => (GoalChoice::<Listed>::USE, engine.deadline_of(decision)),
        }
    }

    pub(super) fn explain(&self, engine: &Engine) -> Result<Value, Unexplained> {
        Ok(match self {
            Self::Untyped(decision) => json!(decision.explain(engine)?),
            Self::Goals(decision, shortlist) => shortlist.explained(&decision.explain(engine)?),
        })
    }

    pub(super) fn ask(self, engine: &Engine, rules: Rules, will_wait: bool) -> Box<dyn Claim> {
        match self {
            Self::Untyped(decision) => Box::new(decision.open(engine, rules, will_wait)),
            Self::Goals(decision, shortlist) => {
                Box::new(shortlist.claim(decision.open(engine, rules, will_wait)))
            }
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UntypedFields {
    questions: Value,
    floor: Option<Map<String, Value>>,
}

/// An untyped request, but for its state.
struct Prepared {
    questions: Questions,
    floor: Picks,
    common: Arc<Common>,
}

impl Prepared {
    fn new(fields: UntypedFields, common: Arc<Common>) -> Self {
        let questions = Questions::from_value(&fields.questions);
        let floor = Picks::from_value(&fields.floor.unwrap_or_default().into());
        for mistake in Untyped::new(&(), &questions).or(floor.clone()).floor_mistakes() {
            tracing::warn!("{mistake}");
        }
        for question in common.bias.keys().filter(|id| questions.get(id).is_none()) {
            tracing::warn!("rules.bias.{question}: there is no such question");
        }
        Self { questions, floor, common }
    }

    fn about(&self, state: State) -> Asking {
        let untyped = Untyped::from(Request::new(state, self.questions.clone()));
        let decision = untyped.or(self.floor.clone());
        Asking::Untyped(Given { decision, common: self.common.clone() })
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleFields {
    deadline_ms: Option<u64>,
    deadline_frames: Option<u64>,
    priority: Option<Priority>,
    sample: Option<bool>,
    least_probability: Option<Probability>,
    least_from_small_model: Option<Probability>,
    skill: Option<Probability>,
    bias: Option<Biases>,
    shuffle: Option<bool>,
    reuse_for_frames: Option<u64>,
}

impl From<RuleFields> for Rules {
    fn from(given: RuleFields) -> Self {
        let rules = match given.sample {
            Some(true) => Self::new().sample(),
            Some(false) => Self::new().likeliest(),
            None => Self::new(),
        };
        let rules =
            given.deadline_ms.map(Duration::from_millis).into_iter().fold(rules, Self::deadline);
        let rules = given.deadline_frames.into_iter().fold(rules, Self::deadline_frames);
        let rules = given.priority.into_iter().fold(rules, Self::priority);
        let rules = given
            .least_probability
            .map(|least| least.0)
            .into_iter()
            .fold(rules, Self::least_probability);
        let rules = given
            .least_from_small_model
            .map(|least| least.0)
            .into_iter()
            .fold(rules, Self::least_from_small_model);
        let rules = given.skill.map_or(rules, |Probability(skill)| rules.skill(skill));
        let rules = given.shuffle.into_iter().fold(rules, Self::shuffle);
        given.reuse_for_frames.into_iter().fold(rules, Self::reuse_for_frames)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Probability(f64);

impl TryFrom<f64> for Probability {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (0.0..=1.0)
            .contains(&number)
            .then_some(Self(number))
            .ok_or("a probability is from 0 to 1, as is a skill")
    }
}

#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Factor(f64);

impl TryFrom<f64> for Factor {
    type Error = &'static str;

    fn try_from(number: f64) -> Result<Self, Self::Error> {
        (number >= 0.0).then_some(Self(number)).ok_or("a factor is a number from 0 up")
    }
}
