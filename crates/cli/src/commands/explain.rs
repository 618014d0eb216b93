use std::path::PathBuf;

use playcall::history::Row;
use playcall::input::Document;
use playcall::{Config, Decided, Decision, Engine, Explanation, Pick, Rules, Unexplained, json};

use crate::failure::Failure;
use crate::input::Input;
use crate::show::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The file of requests, cases or lines of history, or - for standard input
    file: Option<PathBuf>,
}

pub fn run(args: &Args, config: Config, output: &mut Output) -> Result<(), Failure> {
    let input = Input::read(args.file.as_deref())?;
    let config = config.without_history();
    // Mistakes are found before anything is printed.
    let (engine, mut provider) = (Engine::builder(config.clone()).lazily().build()?, None);
    for document in input.documents() {
        provider = Some(explain(&engine, &document?, &input)?.provider);
    }
    let provider = provider.ok_or_else(|| input.bad("there is no request in it"))?;
    // Alone, so that no model behind it is asked.
    let engine = Engine::builder(config).route([provider]).build()?;

    for (at, document) in input.documents().enumerate() {
        let document = document?;
        let (row, explanation) = (Row(&document.value), explain(&engine, &document, &input)?);
        let decided = decide(&engine, row, &explanation);
        let mut line = json!(decided);
        line["because"] = json!(explanation.because);
        (line["runners_up"], line["leads"]) =
            (json!(explanation.runners_up), json!(explanation.leads));
        output.print(&line, || {
            let gap = if at == 0 { "" } else { "\n" };
            let shown = show::decision(row.request().questions(), &decided);
            format!("{gap}{shown}{}", show::explanation(row.request().questions(), &explanation))
        })?;
    }
    Ok(())
}

fn explain(engine: &Engine, document: &Document, input: &Input) -> Result<Explanation, Failure> {
    let row = Row(&document.value);
    let explained = engine.explain_as(row.label("agent"), &row.decision());
    explained.map_err(|why| match why {
        Unexplained::Bad(problem) => input.bad(document.locate(problem)),
        Unexplained::NoUnderstudy => {
            Failure::BadInput(format!("{why}; name its file with --provider"))
        }
        other => Failure::BadInput(other.to_string()),
    })
}

/// As `ask` would, but with no draw: it is the favourite that is explained.
fn decide(engine: &Engine, row: Row, explanation: &Explanation) -> Decided {
    let decision = row.decision().with(Rules::new().skill(1.0));
    let mut decided = engine.decide_as(row.label("agent"), decision);
    for (id, favourite) in explanation.picks.iter() {
        if !matches!(favourite, Pick::Score(_)) {
            decided.picks = decided.picks.with(id, favourite.clone());
        }
    }
    decided
}
