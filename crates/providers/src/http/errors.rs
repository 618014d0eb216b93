//! Sorts every vendor's errors into retry, refused for good and out of credit.

use std::time::{Duration, SystemTime};

use playcall_core::provider::Failure;
use reqwest::StatusCode;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::Target;
use crate::Vendor;

const LONGEST_QUOTE: usize = 300;

/// Several vendors report an empty account with the status of a rate limit or a bad request.
const NO_CREDIT_CODES: [&str; 7] = [
    "billing_error",
    "credit_balance_exhausted",
    "customer_verification_required",
    "enforced_spend_limit_reached",
    "insufficient_quota",
    "3036",
    "4006",
];
const NO_CREDIT_PHRASES: [&str; 3] = ["credit balance", "spend limit", "usage limit"];

pub(crate) enum Rejection {
    /// The server objects to this request as it was written.
    OfRequest(String),
    Other(Failure),
}

impl From<Failure> for Rejection {
    fn from(failure: Failure) -> Self {
        Self::Other(failure)
    }
}

/// Workers AI and some gateways report failures with status 200.
pub(super) fn reports_failure(reply: &Value) -> bool {
    reply["success"] == false || reply["error"].is_object() || reply["error"].is_string()
}

pub(super) fn classify(
    target: &Target,
    status: StatusCode,
    headers: &HeaderMap,
    body: &Value,
) -> Rejection {
    let (codes, said) = (codes(body), target.scrub(&said(body)));
    let has = |code: &str| codes.iter().any(|found| found == code);
    let status = match status.as_u16() {
        200..300 if has("3040") => 429,
        200..300 if has("3007") || has("3008") => 408,
        200..300 if has("10000") => 401,
        200..300 => codes
            .iter()
            .find_map(|code| code.parse().ok().filter(|s| (400..600).contains(s)))
            .unwrap_or(400),
        status => status,
    };
    let quote: String =
        said.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_QUOTE).collect();
    let says = |cure: &str| {
        let quote = if quote.is_empty() { String::new() } else { format!(" ({quote})") };
        target.says(&format!("status {status}{quote}{cure}"))
    };
    let no_credit = NO_CREDIT_CODES.into_iter().any(has)
        || status == 400
            && NO_CREDIT_PHRASES.iter().any(|phrase| said.to_lowercase().contains(phrase));

    let failure = match status {
        _ if no_credit || status == 402 => Failure::out_of_credit(says(
            "; the account is out of credit, so add some or wait for it to renew",
        )),
        300..=399 => Failure::denied(says(
            "; redirects are not followed, so set `base_url` to the final address",
        )),
        401 | 403 => Failure::denied(says(&match &target.key {
            Some(key) => format!("; check the key in {}", key.variable),
            None => "; the server wants a key, so set `key_env`".to_owned(),
        })),
        404 if target.vendor == Vendor::Ollama => {
            Failure::denied(says("; check `model`, and `ollama pull` it"))
        }
        404 | 405 | 501 => Failure::denied(says("; check `base_url` and `model`")),
        // The model may have run while a gateway gave up on it.
        408 | 504 | 524 => Failure::lost(says("")),
        429 | 500.. => Failure::transient(says("; try again later")),
        _ => return Rejection::OfRequest(says("")),
    };
    retry_after(headers).into_iter().fold(failure, Failure::retry_after).into()
}

fn codes(body: &Value) -> Vec<String> {
    let error = &body["error"];
    let listed = body["errors"].as_array().into_iter().flatten().map(|error| &error["code"]);
    let single = [
        &body["detail"]["error_type"],
        &error["type"],
        &error["code"],
        &error["details"]["error_code"],
    ];
    listed.chain(single).filter(|code| !code.is_null()).map(plain).collect()
}

/// The vendor's own words. A list of schema violations may echo the input, which is left out.
fn said(body: &Value) -> String {
    let (detail, error) = (&body["detail"], &body["error"]);
    let places = [
        body,
        detail,
        &detail["message"],
        &detail["error_type"],
        &detail[0]["msg"],
        error,
        &error["message"],
        &body["errors"][0]["message"],
        &body["message"],
    ];
    places.into_iter().find_map(Value::as_str).unwrap_or_default().to_owned()
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let header = |name| headers.get(name)?.to_str().ok();
    let seconds = |name, scale: f64| {
        Duration::try_from_secs_f64(header(name)?.trim().parse::<f64>().ok()? * scale).ok()
    };
    let date = || {
        httpdate::parse_http_date(header("retry-after")?)
            .ok()?
            .duration_since(SystemTime::now())
            .ok()
    };
    seconds("retry-after-ms", 0.001).or_else(|| seconds("retry-after", 1.0)).or_else(date)
}
