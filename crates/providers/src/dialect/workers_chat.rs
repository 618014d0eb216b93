//! Chat models on Workers AI, in JSON mode where the model has it.

use std::sync::atomic::{AtomicBool, Ordering};

use playcall_core::request::{BadRequest, ModelRequest};
use serde_json::{Value, json};

use super::chat::Chat;
use super::{Dialect, Plan, as_text, with_accounts};

pub(crate) struct WorkersChat {
    cap: Option<u64>,
    takes_schema: AtomicBool,
}

impl WorkersChat {
    pub(crate) fn new(cap: Option<u64>) -> Self {
        Self { cap, takes_schema: AtomicBool::new(true) }
    }
}

impl Dialect for WorkersChat {
    fn plan(&self, _model: &str, request: &ModelRequest) -> Result<Plan, BadRequest> {
        let chat = Chat::new(request, self.cap);
        let mut body = json!({
            "messages": chat.messages(),
            "max_tokens": chat.most_output,
            "temperature": 0.2,
        });
        if self.takes_schema.load(Ordering::Relaxed) {
            body["response_format"] = json!({"type": "json_schema", "json_schema": chat.schema});
        }
        Ok(Plan::single(&body, chat.most_output, move |reply: Value| {
            let result = &reply["result"];
            with_accounts(
                chat.read(Ok(&as_text(&result["response"]))),
                std::slice::from_ref(result),
            )
        }))
    }

    fn adapt(&self, complaint: &str) -> bool {
        rejects_schema(complaint) && self.takes_schema.swap(false, Ordering::Relaxed)
    }
}

pub(super) fn rejects_schema(complaint: &str) -> bool {
    let complaint = complaint.to_lowercase().replace('_', " ");
    ["response format", "json schema"].iter().any(|feature| complaint.contains(feature))
}
