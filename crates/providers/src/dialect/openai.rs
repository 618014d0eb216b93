//! OpenAI-style chat completions: logprobs where the server gives them, and else a JSON schema.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use playcall_core::provider::{Failure, Reply};
use playcall_core::request::{BadRequest, ModelRequest, Question, Questions};
use serde_json::{Value, json};

use super::chat::Chat;
use super::workers_chat::rejects_schema;
use super::{Dialect, Plan, letters, to_bytes, with_accounts};

/// Each lettered question is a request of its own, with the state in it.
const MOST_LETTERED_QUESTIONS: usize = 8;
const LETTER_TOKENS: u64 = 16;

pub(crate) struct OpenAiChat {
    /// Both hold until the server shows otherwise.
    gives_logprobs: Arc<AtomicBool>,
    takes_schema: AtomicBool,
    at_openai: bool,
    cap: Option<u64>,
}

impl OpenAiChat {
    pub(crate) fn new(logprobs: Option<bool>, at_openai: bool, cap: Option<u64>) -> Self {
        let gives_logprobs = Arc::new(AtomicBool::new(logprobs.unwrap_or(true)));
        Self { gives_logprobs, takes_schema: AtomicBool::new(true), at_openai, cap }
    }

    fn body(&self, model: &str, messages: Value, cap: u64) -> Value {
        let mut body = json!({"model": model, "messages": messages, "max_completion_tokens": cap});
        // Some servers know only the old name for the cap, which OpenAI's newer models reject.
        if !self.at_openai {
            body["max_tokens"] = cap.into();
        }
        body
    }

    fn by_letters(&self, model: &str, request: &ModelRequest) -> Plan {
        let body = |(_, question): (_, &Question)| {
            let mut body =
                self.body(model, letters::messages(request.state(), question), LETTER_TOKENS);
            (body["logprobs"], body["top_logprobs"]) = (true.into(), letters::MOST.into());
            to_bytes(&body)
        };
        let (questions, gives_logprobs) =
            (request.questions().clone(), self.gives_logprobs.clone());
        let bodies: Vec<_> = questions.iter().map(body).collect();
        Plan {
            most_output: LETTER_TOKENS * bodies.len() as u64,
            bodies,
            read: Box::new(move |replies| read_letters(&questions, &replies, &gives_logprobs)),
        }
    }

    fn by_schema(&self, model: &str, request: &ModelRequest) -> Plan {
        let chat = Chat::new(request, self.cap);
        let mut body = self.body(model, chat.messages(), chat.most_output);
        if self.takes_schema.load(Relaxed) {
            let schema = json!({"name": "decision", "strict": true, "schema": chat.schema});
            body["response_format"] = json!({"type": "json_schema", "json_schema": schema});
        }
        Plan::single(&body, chat.most_output, move |reply| {
            with_accounts(chat.read(text(&reply)), &[reply])
        })
    }
}

impl Dialect for OpenAiChat {
    fn plan(&self, model: &str, request: &ModelRequest) -> Result<Plan, BadRequest> {
        let mut questions = request.questions().iter();
        let fits = request.prompt().is_none()
            && questions.len() <= MOST_LETTERED_QUESTIONS
            && questions.all(|(_, question)| question.options().len() <= letters::MOST);
        Ok(match fits && self.gives_logprobs.load(Relaxed) {
            true => self.by_letters(model, request),
            false => self.by_schema(model, request),
        })
    }

    fn adapt(&self, complaint: &str) -> bool {
        if complaint.to_lowercase().contains("logprobs") {
            self.gives_logprobs.store(false, Relaxed);
            return true;
        }
        rejects_schema(complaint) && self.takes_schema.swap(false, Relaxed)
    }
}

fn read_letters(
    questions: &Questions,
    replies: &[Value],
    gives_logprobs: &AtomicBool,
) -> Result<Reply, Failure> {
    let logprobs = |reply| first_choice(reply)["logprobs"]["content"][0]["top_logprobs"].as_array();
    let answer = |((id, question), reply): ((&str, &Question), _)| {
        let text = first_choice(reply)["message"]["content"].as_str()?;
        Some((
            id.to_owned(),
            letters::answer(question, text, logprobs(reply).map_or(&[], Vec::as_slice))?,
        ))
    };
    let answers: Option<Value> = questions.iter().zip(replies).map(answer).collect();
    let refused = replies.iter().any(|reply| first_choice(reply)["message"]["refusal"].is_string());
    if !refused && replies.iter().all(|reply| logprobs(reply).is_none_or(Vec::is_empty)) {
        gives_logprobs.store(false, Relaxed);
        if answers.is_none() {
            return Err(Failure::lost("the model gave neither logprobs nor a letter"));
        }
    }
    let void = || Reply::unusable("the chat model's reply is void: it is not one option's letter");
    Ok(with_accounts(answers.map_or_else(void, Reply::new), replies))
}

fn first_choice(reply: &Value) -> &Value {
    &reply["choices"][0]
}

fn text(reply: &Value) -> Result<&str, String> {
    let Value::Object(_) = first_choice(reply) else {
        return Err("it holds no choices".to_owned());
    };
    let (message, finish) =
        (&first_choice(reply)["message"], &first_choice(reply)["finish_reason"]);
    match message["content"].as_str() {
        _ if message["refusal"].is_string() => Err("the model refused".to_owned()),
        Some(text) if finish == "stop" => Ok(text),
        _ => Err(format!("it stopped for {:.40}", finish.to_string())),
    }
}
