//! Trying a moment, for the office and for MCP.

use std::sync::Arc;
use std::time::Duration;

use playcall::guides::{Moment, Trial, Vocabulary};
use playcall::{Engine, ScopeSettings, Use, Value};

use crate::http::Refusal;

const DEADLINE: Duration = Duration::from_secs(60);

/// `usual` is the provider for a trial that names no mode. It blocks on the model.
pub(crate) fn try_moment(
    engine: &Engine,
    usual: &str,
    vocabulary: Option<Arc<Vocabulary>>,
    given: &Value,
) -> Result<Value, Refusal> {
    let game = given["game"].as_str().unwrap_or_default();
    let none = || Refusal {
        code: "no-vocabulary",
        ..Refusal::bad("the game is unknown, or has no agents.json")
    };
    let vocabulary = vocabulary.ok_or_else(none)?;
    let (moment, problems) = Moment::from_value(vocabulary.clone(), given);
    let problems = Vec::from_iter(problems.iter().map(ToString::to_string));
    let moment = moment.ok_or_else(|| Refusal::bad(problems.join("\n")))?;

    let mode = given["mode"].as_str();
    let unknown = || Refusal::bad("mode: must be workers-ai, owner-key or script");
    let named = mode.map(|mode| Trial::provider_of(mode).ok_or_else(unknown)).transpose()?;
    let provider = named.unwrap_or(usual);
    let provider = match given["model"].as_str().filter(|_| provider != "none") {
        Some(model) => format!("{provider}:{}", model.trim_start_matches("@cf/cloudflare/")),
        None => provider.to_owned(),
    };
    let scope = engine.scope(ScopeSettings::new("try").game(game).without_text());
    if provider != usual || engine.providers().any(|known| known == usual) {
        scope.set_provider(Use::Guides, Some(&provider))?;
    }

    let trial = Trial::run(&scope, moment.clone(), DEADLINE);
    let mut report = trial.report(game, mode);
    report["text"] = trial
        .decided
        .answer
        .decision
        .as_ref()
        .and_then(|act| moment.line(act, &vocabulary.name(0)))
        .into();
    report["warnings"] = problems.into();
    Ok(report)
}
