//! What put an understudy's picks ahead.

use playcall::{Contribution, Explanation, Questions};

use super::plain;

const ROWS_SHOWN: usize = 8;

pub fn explanation(questions: &Questions, explanation: &Explanation) -> String {
    let mut text = String::new();
    for (id, because) in &explanation.because {
        let rivals = explanation.picks.get(id).zip(explanation.runners_up.get(id));
        let Some(((pick, runner_up), lead)) = rivals.zip(explanation.leads.get(id)) else {
            continue;
        };
        let Some(question) = questions.get(id) else { continue };
        let [pick, runner_up] = [pick, runner_up].map(|pick| pick.in_words(question));
        text += &format!(
            "\n\n{}",
            plain(&format!("{id}: {pick} leads {runner_up} by {lead:.2}, because"))
        );

        let mut rows = Vec::from_iter(because);
        rows.sort_by(|a, b| b.weight.abs().total_cmp(&a.weight.abs()));
        let rest = rows.split_off(rows.len().min(ROWS_SHOWN));
        rows.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        for row in rows {
            text += &format!("\n  {:>+7.2}  {}{}", row.weight, plain(&row.feature), values(row));
        }
        if !rest.is_empty() {
            let weight: f64 = rest.iter().map(|row| row.weight).sum();
            text += &format!("\n  {weight:>+7.2}  the other {}", rest.len());
        }
    }
    text
}

fn values(row: &Contribution) -> String {
    let shown = |value: Option<f64>| value.map_or("absent".to_owned(), |value| value.to_string());
    match (row.value, row.runner_up_value) {
        _ if !row.is_read => String::new(),
        // Such a name says it all, as `weapon=sword` does.
        (Some(1.0), Some(1.0)) if row.feature.contains('=') => String::new(),
        (own, other) if own == other => format!(" is {}", shown(own)),
        (own, other) => format!(" is {}, against {}", shown(own), shown(other)),
    }
}
