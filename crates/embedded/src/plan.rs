//! The token sequences that a request needs scored.

use std::path::Path;

use playcall_core::request::{BadRequest, Criteria, ModelRequest};

use crate::deberta::WINDOW;
use crate::files::TOKENIZER;
use crate::wording::Reading;
use crate::{ModelError, wording};

const START: u32 = 1;
const SEPARATOR: u32 = 2;
/// No word piece is this long, so a longer text is refused without the cost of tokenizing it.
const LONGEST_TEXT: usize = WINDOW * 64;

/// The model's tokenizer.
pub struct Tokenizer(tokenizers::Tokenizer);

impl Tokenizer {
    /// Loads the tokenizer in a model folder.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let path = folder.join(TOKENIZER);
        let unreadable = |cause| ModelError::unreadable(&path, cause);
        let mut tokenizer = tokenizers::Tokenizer::from_file(&path).map_err(unreadable)?;
        tokenizer.with_padding(None).with_truncation(None).map_err(unreadable)?;
        // A player who types `[SEP]` gets text, not the model's own separator.
        tokenizer.set_encode_special_tokens(true);
        Ok(Self(tokenizer))
    }

    /// The sequence that asks whether `premise` entails `hypothesis`.
    pub fn pair(&self, premise: &str, hypothesis: &str) -> Result<Vec<u32>, BadRequest> {
        Ok(pair(&self.tokens(premise)?, &self.tokens(hypothesis)?))
    }

    fn tokens(&self, text: &str) -> Result<Vec<u32>, BadRequest> {
        if text.len() > LONGEST_TEXT {
            return Err(too_long(format!("is {} bytes of text", text.len())));
        }
        let encoding =
            self.0.encode_fast(text, false).map_err(|e| BadRequest::new(e.to_string()))?;
        // The vocabulary spells the special tokens too, so text can still come out as one.
        Ok(encoding.get_ids().iter().copied().filter(|token| *token > SEPARATOR).collect())
    }

    pub(crate) fn plan(&self, request: &ModelRequest) -> Result<Plan, BadRequest> {
        let mut questions = Vec::new();
        for (id, question) in request.questions().iter() {
            let Reading { premise, hypotheses } = wording::reading(request, id, question);
            let premise = self.tokens(&premise).map_err(|bad| bad.within("state"))?;
            if premise.len() + 4 > WINDOW {
                return Err(too_long(format!("is {} tokens", premise.len())).within("state"));
            }
            let lean = request.brief(id).and_then(|brief| brief.lean.as_ref());
            let mut outcomes = Vec::new();
            for (key, hypothesis) in hypotheses {
                let hypothesis = self.tokens(&hypothesis).map_err(|bad| bad.in_question(id))?;
                let length = pair(&premise, &hypothesis).len();
                if length > WINDOW {
                    let problem = format!("with the state and {key:?} it is {length} tokens");
                    return Err(too_long(problem).in_question(id));
                }
                let odds =
                    lean.filter(|(favoured, _)| *favoured == key).map_or(1.0, |(_, odds)| *odds);
                outcomes.push(Outcome { key, hypothesis, odds });
            }
            let yes_no = matches!(question.criteria(), Criteria::YesNo { .. });
            questions.push(Planned { id: id.to_owned(), yes_no, premise, outcomes });
        }
        Ok(Plan { blank_premise: self.tokens(wording::BLANK_PREMISE)?, questions })
    }
}

/// The window, checked with no tokenizer loaded: each word and sign is at least a token.
pub(crate) fn check_roughly(request: &ModelRequest) -> Result<(), BadRequest> {
    let least = |text: &str| {
        text.split_whitespace().count()
            + text.matches([':', ',', '?']).count()
            + text.matches(". ").count()
    };
    request.questions().iter().try_for_each(|(id, question)| {
        let Reading { premise, hypotheses } = wording::reading(request, id, question);
        let length =
            least(&premise) + hypotheses.iter().map(|(_, text)| least(text)).max().unwrap_or(0);
        let problem =
            || too_long(format!("with the state it is {length} tokens or more")).in_question(id);
        (length <= WINDOW).then_some(()).ok_or_else(problem)
    })
}

fn too_long(problem: String) -> BadRequest {
    BadRequest::new(format!("{problem}; the embedded model's window is {WINDOW} tokens"))
}

pub(crate) fn pair(premise: &[u32], hypothesis: &[u32]) -> Vec<u32> {
    [&[START], premise, &[SEPARATOR], hypothesis, &[SEPARATOR]].concat()
}

pub(crate) struct Plan {
    pub(crate) blank_premise: Vec<u32>,
    pub(crate) questions: Vec<Planned>,
}

pub(crate) struct Planned {
    pub(crate) id: String,
    pub(crate) yes_no: bool,
    pub(crate) premise: Vec<u32>,
    pub(crate) outcomes: Vec<Outcome>,
}

pub(crate) struct Outcome {
    pub(crate) key: String,
    pub(crate) hypothesis: Vec<u32>,
    pub(crate) odds: f64,
}
