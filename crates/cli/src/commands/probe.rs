use std::time::Duration;

use playcall::{
    By, CallReport, Config, Decision, Engine, Question, Questions, Rules, Untyped, Why, json,
};

use crate::args::millis;
use crate::failure::Failure;
use crate::show::{Output, plain};

#[derive(clap::Args)]
pub struct Args {
    /// How long to wait for the answer, once the model has loaded
    #[arg(long = "deadline-ms", value_name = "N", default_value = "30000", value_parser = millis())]
    deadline: Duration,
}

pub fn run(args: &Args, config: Config, output: &mut Output) -> Result<(), Failure> {
    let engine = Engine::new(config.without_fallbacks())?;
    engine.ready();
    let options =
        [("surface", "Go up, since air is low"), ("dive", "Go deeper, since air is plentiful")];
    let questions =
        Questions::new().with("next", Question::choice("What should the diver do?", options));
    let probe = Untyped::new(&json!({ "air": "very low" }), &questions);
    let decided = engine.decide(probe.with(Rules::new().deadline(args.deadline)));
    // Only an understudy is unsure of this: its file is sound, and it never learned the question.
    let abstained = decided.why == Some(Why::Unsure);
    if decided.by == By::Floor && !abstained {
        let why = decided.why.map_or(String::new(), |why| format!(" ({why})"));
        let cause = decided.message.as_deref().unwrap_or_default();
        output.for_programs(&json!({"ok": false, "why": decided.why, "message": cause}))?;
        return Err(Failure::Other(format!("no model answered{why}: {cause}")));
    }

    let CallReport { provider, model, usage, cost, .. } =
        decided.call.ok_or_else(|| Failure::other("no model was called"))?;
    let by = if abstained { By::Understudy } else { decided.by };
    let (cost, neurons) = (cost.usd(), cost.neurons());
    let report = json!({
        "ok": true,
        "by": by,
        "provider": provider,
        "model": model,
        "ms": decided.ms,
        "usage": usage,
        "usd": cost.dollars(),
        "neurons": neurons,
        "picks": decided.picks,
        "p": decided.p,
    });
    output.print(&report, || {
        let tokens =
            usage.map(|used| format!("{} in, {} out", used.input_tokens, used.output_tokens));
        let neurons = neurons.map_or(String::new(), |neurons| format!(" ({neurons:.2} neurons)"));
        let lines = [
            format!("provider  {provider} ({by})"),
            format!("model     {model}"),
            format!("time      {} ms", decided.ms),
            format!("tokens    {}", tokens.as_deref().unwrap_or("not reported")),
            format!("cost      {cost}{neurons}"),
        ];
        lines.map(|line| plain(&line)).join("\n")
    })
}
