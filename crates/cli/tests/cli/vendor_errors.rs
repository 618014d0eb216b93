use std::fs;

use axum::http::StatusCode;
use axum::response::IntoResponse;
use playcall::json;

use crate::support::*;
use crate::vendor::Vendor;

#[test]
fn every_vendors_errors_are_retried_refused_or_out_of_credit() {
    let cloudflare = |code: u32| {
        json!({
            "success": false,
            "result": {},
            "errors": [{"code": code, "message": "said so"}],
        })
    };
    let (retried, refused, broke) = (("error", 3), ("error", 1), ("budget", 1));
    let cases = [
        (400, json!({"detail": "said so"}), refused),
        (
            401,
            json!({"detail": {"error_type": "authentication_error", "message": "said so"}}),
            refused,
        ),
        (402, json!({"detail": {"error_type": "billing_error", "message": "said so"}}), broke),
        (
            422,
            json!({"detail": [{"loc": ["body"], "msg": "said so", "input": "private"}]}),
            refused,
        ),
        (429, json!("said so"), retried),
        (
            529,
            json!({"type": "error", "error": {"type": "overloaded_error", "message": "said so"}}),
            retried,
        ),
        (501, json!({"error": {"code": 501, "message": "said so"}}), refused),
        (503, json!({"error": "said so"}), retried),
        (429, cloudflare(4006), broke),
        (429, cloudflare(3036), broke),
        (429, cloudflare(3040), retried),
        (200, cloudflare(4006), broke),
        (200, cloudflare(5006), refused),
        (200, json!({"error": {"code": 502, "message": "said so"}}), retried),
        (
            429,
            json!({
                "error": {
                    "message": "said so",
                    "details": {"error_code": "enforced_spend_limit_reached"},
                },
            }),
            broke,
        ),
        (429, json!({"error": {"message": "said so", "code": "credit_balance_exhausted"}}), broke),
        (400, json!({"error": {"message": "said so: your credit balance is too low"}}), broke),
    ];
    for (status, body, (why, calls)) in cases {
        let vendor = Vendor::replying(status, body.clone());
        let desk = Desk::using("typesafe", &vendor.url, "");
        assert_says(&desk.ask(REQUEST)[0], why, "said so");
        assert_eq!(
            (vendor.heard().len(), desk.spent("usd_per_day")),
            (calls, 0.0),
            "{status} {body}"
        );
    }
}

#[test]
fn a_retry_after_past_the_deadline_is_not_waited_for() {
    let date = "Fri, 01 Jan 2100 00:00:00 GMT";
    for (header, wait) in
        [("retry-after", "120"), ("retry-after-ms", "120000"), ("retry-after", date)]
    {
        let vendor = Vendor::start(move |_| {
            (StatusCode::TOO_MANY_REQUESTS, [(header, wait)]).into_response()
        });
        let results =
            Desk::using("typesafe", &vendor.url, "").ask(&format!("{REQUEST}\n{REQUEST}"));
        assert!(results[0]["retry_ms"].as_u64() >= Some(120_000));
        assert_eq!((&results[1]["how"], vendor.heard().len()), (&json!("throttled"), 1));
    }
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Vendor::replying(200, json!({}));
    let location = elsewhere.url.clone();
    let vendor = Vendor::start(move |_| {
        (StatusCode::TEMPORARY_REDIRECT, [("location", location.clone())]).into_response()
    });
    assert_says(
        &Desk::using("typesafe", &vendor.url, "").ask(REQUEST)[0],
        "error",
        "redirects are not followed",
    );
    assert!(elsewhere.heard().is_empty());
}

#[test]
fn a_huge_reply_is_refused() {
    let vendor = Vendor::replying(200, json!({"padding": "x".repeat(3_000_000)}));
    assert_says(
        &Desk::using("typesafe", &vendor.url, "").ask(REQUEST)[0],
        "error",
        "the reply is larger than",
    );
}

#[test]
fn a_key_that_the_vendor_echoes_reaches_no_output_and_no_record() {
    let replies = [
        (401, json!({"detail": format!("bad key {KEY}")})),
        (200, json!({"model": KEY, "answers": {"go": KEY}})),
    ];
    for (status, body) in replies {
        let desk = Desk::using("typesafe", &Vendor::replying(status, body).url, "");
        desk.write("one.json", REQUEST);
        let shown = ["ask one.json", "probe", "history"]
            .map(|line| desk.run(line))
            .map(|ran| ran.out + &ran.err);
        let everything =
            shown.concat() + &fs::read_to_string(desk.path("home/history.jsonl")).unwrap();
        assert!(everything.contains("[key]") && !everything.contains(KEY), "{everything}");
    }
}
