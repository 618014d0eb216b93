//! What `compare` found, for people.

use playcall_practice::compare::{Difference, Failed, Provider, Report};

use super::{Figure, plain};

pub fn comparison(report: &Report) -> String {
    let providers = report.providers.iter().map(provider);
    Vec::from_iter(providers.chain(report.differences.iter().map(difference))).join("\n")
}

fn provider(runs: &Provider) -> String {
    let Provider { finished, failed, answered, figures, usd, .. } = runs;
    let score = runs.mean.map_or("no score".into(), |mean| format!("mean score {}", Figure(mean)));
    let (name, all) = (plain(&runs.provider), finished + failed.len());
    let mut lines = vec![format!("{name}: {score}; {finished} of {all} runs finished")];

    let total = answered.values().sum::<u64>();
    let share =
        |(who, count): (_, &u64)| format!("{who} {:.0}%", *count as f64 * 100.0 / total as f64);
    lines.push(match total {
        0 => "  the game recorded no decisions".to_owned(),
        _ => format!(
            "  {total} decisions: {}",
            Vec::from_iter(answered.iter().map(share)).join(", ")
        ),
    });
    if let Some(rate) = runs.usd_per_hour {
        let hour = if runs.in_game_time { "play" } else { "running" };
        lines.push(format!("  ${rate:.4} an hour of {hour}; ${usd:.4} in all"));
    }
    if !figures.is_empty() {
        let means = figures.iter().map(|(name, mean)| format!("{} {}", plain(name), Figure(*mean)));
        lines.push(format!("  other means: {}", Vec::from_iter(means).join(", ")));
    }
    for Failed { seed, cause } in failed {
        let cause = Vec::from_iter(cause.lines().map(plain)).join("\n    ");
        lines.push(format!("  seed {seed} failed: {cause}"));
    }
    lines.join("\n") + "\n"
}

fn difference(difference: &Difference) -> String {
    let Difference { pairs, void, mean, interval, .. } = difference;
    let (provider, against) = (plain(&difference.provider), plain(&difference.against));
    if let Some(cause) = void {
        return format!("{provider} against {against}: no verdict, since {}", plain(cause));
    }
    let Some((mean, [low, high])) = mean.zip(*interval) else {
        return format!("{provider} against {against}: too few paired seeds ({pairs}) to tell");
    };
    let verdict = if low > 0.0 {
        format!("{provider} wins")
    } else if high < 0.0 {
        format!("{against} wins")
    } else {
        "a tie".to_owned()
    };
    let [mean, low, high] = [mean, low, high].map(Figure);
    format!(
        "{provider} against {against}: {mean:+}, 95% interval {low:+} to {high:+} over {pairs} \
         paired seeds: {verdict}"
    )
}
