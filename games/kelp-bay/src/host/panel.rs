//! A decision's record, as a card of the page's live panel.

use playcall::{Pick, Record, Value, json};

pub(super) fn card(record: &Record) -> Value {
    let decided = &record.decided;
    // The values of a goal that was not picked would only be noise.
    let is_shown =
        |id: &str| !id.starts_with("arg.") || decided.picks.choice("goal") == Some("salvage");
    let questions = decided
        .picks
        .iter()
        .filter(|(id, _)| is_shown(id))
        .map(|(id, pick)| question(record, id, pick));
    json!({
        "kind": record.kind,
        "by": decided.by,
        "how": decided.how,
        "why": decided.why,
        "overruled": record.detail.as_ref().is_some_and(|detail| detail["overruled"] == true),
        "ms": decided.ms,
        "usd": record.cost.dollars(),
        "questions": questions.collect::<Value>(),
    })
}

fn question(record: &Record, id: &str, pick: &Pick) -> Value {
    let picked = match pick {
        Pick::Score(level) => level.round().to_string(),
        other => other.to_string(),
    };
    let mut spread: Vec<_> = record.decided.p.of(id).collect();
    if let (Pick::YesNo(_), [(_, yes)]) = (pick, &spread[..]) {
        spread.push(("no", 1.0 - yes));
    }
    let bars = spread.iter().map(|(outcome, p)| {
        json!({
            "label": label(record, id, outcome),
            "p": p,
            "picked": *outcome == picked,
        })
    });
    json!({
        "text": wording(id),
        "pick": label(record, id, &picked),
        "bars": bars.collect::<Value>(),
    })
}

fn wording(question: &str) -> &str {
    match question {
        "tactic" => "Which tactic?",
        "wave" => "Send a wave?",
        "pressure" => "How hard, on average?",
        "goal" => "Do what?",
        "say" => "Say what?",
        "speak" => "Speak at all?",
        "next" => "Where next?",
        "verdict" => "What sort of message?",
        _ => "Which wreck?",
    }
}

fn label(record: &Record, question: &str, outcome: &str) -> String {
    const PRESSURES: [&str; 5] = ["calm", "gentle", "normal", "hard", "fierce"];
    let named = match question {
        "pressure" => outcome.parse().ok().and_then(|level: usize| PRESSURES.get(level).copied()),
        "next" => record.detail.as_ref().and_then(|shortlist| shortlist[outcome]["goal"].as_str()),
        _ => (outcome == "_none").then_some("nothing"),
    };
    named.unwrap_or(outcome).to_lowercase()
}
