//! A practice as it goes, and how it ended, for people.

use std::io::{self, Write};
use std::path::Path;

use indicatif::{ProgressBar, ProgressStyle};
use playcall_practice::practice::{Outcome, Progress, Round, Verdict};
use playcall_practice::{Fault, Practice};

use super::{Figure, Output, percent, plain};

const COLUMNS: usize = 60;
const LINES: usize = 6;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The learning curve. It is redrawn on a terminal, and elsewhere each round is a line.
pub struct Curve {
    screen: ProgressBar,
    rounds: Vec<Round>,
}

impl Curve {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg}").unwrap_or(ProgressStyle::default_bar());
        let screen = ProgressBar::no_length().with_style(style);
        Self { screen: screen.with_message("Playing the script…"), rounds: Vec::new() }
    }

    /// A reader that has gone is no reason to lose the practice, so failures to print are ignored.
    pub fn show(&mut self, progress: &Progress, output: &mut Output) {
        let status = match progress {
            Progress::Round(round) => {
                _ = self.screen.suspend(|| output.for_programs(round));
                self.rounds.push(round.clone());
                let Round { round, seconds, episodes, decisions, .. } = round;
                let [score, script] =
                    [self.rounds[round - 1].score, self.rounds[0].script].map(Figure);
                format!(
                    "Round {round}, {seconds:.0} s, {episodes} episodes, {decisions} decisions: \
                     {score} while exploring; the script gets about {script}"
                )
            }
            Progress::Interrupted => {
                "Measuring the best so far; Ctrl-C again cuts that short".into()
            }
            Progress::Choosing => "Choosing the best round, on other seeds".to_owned(),
            Progress::Calibrating => "Finding the skill that gives the target".to_owned(),
            Progress::Measuring => "Measuring it against the script, on fresh seeds".to_owned(),
        };
        if self.screen.is_hidden() {
            _ = writeln!(io::stderr(), "{status}");
        }
        self.screen.set_message(self.drawn() + &status);
    }

    /// Clears the screen, and returns the curve.
    pub fn finish(self) -> String {
        self.screen.finish_and_clear();
        self.drawn()
    }

    fn drawn(&self) -> String {
        let [Round { script, .. }, _, ..] = self.rounds[..] else { return String::new() };
        let mean = |rounds: &[Round]| {
            rounds.iter().map(|round| round.score).sum::<f64>() / rounds.len() as f64
        };
        let scores =
            Vec::from_iter(self.rounds.chunks(self.rounds.len().div_ceil(COLUMNS)).map(mean));
        let low = scores.iter().copied().fold(script, f64::min);
        let high = scores.iter().copied().fold(script, f64::max);
        // In eighths of a line, from 1 up.
        let height =
            |score: f64| 1 + ((score - low) / (high - low) * (LINES * 8 - 1) as f64) as usize;
        let mut drawn = String::from("\n");
        for line in (0..LINES).rev() {
            let is_the_scripts = (height(script) - 1) / 8 == line;
            let cell = |score: &f64| match height(*score).saturating_sub(line * 8).min(8) {
                0 if is_the_scripts => '┄',
                eighths => EIGHTHS[eighths],
            };
            let label = match line {
                0 => Figure(low).to_string(),
                _ if line == LINES - 1 => Figure(high).to_string(),
                _ => String::new(),
            };
            let note = if is_the_scripts { "┄ the script" } else { "" };
            let cells = String::from_iter(scores.iter().map(cell));
            drawn += format!("{label:>9} │{cells}{note}").trim_end();
            drawn.push('\n');
        }
        drawn + "\n"
    }
}

pub fn outcome(outcome: &Outcome, practice: &Practice, file: &Path) -> String {
    let mut lines = vec![verdict(outcome, practice)];
    if outcome.verdict != Verdict::Tie {
        lines.push(format!("It leaves the script in {} of its picks.", percent(outcome.differs)));
        lines.extend(outcome.findings.iter().map(|each| format!("  {}", plain(&each.to_string()))));
    }
    for (fault, count) in &outcome.failed {
        let what = match fault {
            Fault::Crashed => "crashed",
            Fault::Hung => "hung",
            Fault::NoScore => "gave no score",
            Fault::NotANumber => "scored something that is not a number",
        };
        lines.push(format!("Of {} episodes played, {count} {what}.", outcome.played));
    }
    if outcome.forfeits > 0 {
        lines.push(format!(
            "On {} of the fresh seeds only the understudy failed, and got the worst score of all.",
            outcome.forfeits
        ));
    }
    let Outcome { episodes, decisions, seconds, .. } = outcome;
    let (name, kilobytes) = (plain(&file.display().to_string()), outcome.file.len().div_ceil(1000));
    lines.push(format!(
        "Wrote {name} ({kilobytes} KB), from {episodes} episodes and {decisions} decisions in \
         {seconds:.0} s."
    ));
    if outcome.verdict == Verdict::Tie {
        lines.push(format!(
            "It plays exactly as the script does. `--from {name}` goes on from what it learned."
        ));
    }
    lines.join("\n")
}

fn verdict(outcome: &Outcome, practice: &Practice) -> String {
    let [script, own, difference] =
        [outcome.script, outcome.understudy, outcome.difference].map(Figure);
    let scores = format!("{own} against the script's {script}, on {} fresh seeds", outcome.seeds);
    let Some([low, high]) = outcome.interval.map(|ends| ends.map(Figure)) else {
        return "There was no time to measure it against the script.".to_owned();
    };
    let (skill, target) =
        (outcome.skill.unwrap_or(1.0), Figure(practice.target.unwrap_or_default()));
    let gain =
        format!("a difference of {difference:+}, with a 95% interval from {low:+} to {high:+}");
    let level = format!("at a skill of {skill:.3}, with a 95% interval from {low} to {high}");
    match outcome.verdict {
        Verdict::Better => format!("Better: {scores}. That is {gain}."),
        Verdict::Tie => format!("A tie: {scores}. That is {gain}, and no clear win."),
        Verdict::Reached => format!("Reached {target}: {scores}. That is {level}."),
        Verdict::Missed => format!("Missed {target}: the nearest is {scores}. That is {level}."),
    }
}
