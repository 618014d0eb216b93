//! Conditions on features, in words.

use crate::features::{FACTS, MISSING, OPTION, SCRIPT};

pub(crate) struct Condition<'a> {
    pub(crate) feature: &'a str,
    pub(crate) edge: f32,
    pub(crate) is_over: bool,
    /// Whether the feature is only ever true or false.
    pub(crate) is_a_flag: bool,
}

/// `option` is the id of the option that they are about, if that is always the same.
pub(crate) fn in_words(path: &[Condition], option: Option<&str>) -> Vec<String> {
    let is_repeated_later = |place: usize| {
        let Condition { feature, is_over, .. } = path[place];
        path[place + 1..].iter().any(|later| (later.feature, later.is_over) == (feature, is_over))
    };
    let tightest = (0..path.len()).filter(|place| !is_repeated_later(*place));
    tightest.map(|place| path[place].words(option)).collect()
}

impl Condition<'_> {
    fn words(&self, option: Option<&str>) -> String {
        let Self { feature, edge, is_over, is_a_flag } = *self;
        let name = |feature| name(feature, option);
        if let Some((own, other)) = feature.split_once(" - ").filter(|_| edge != MISSING) {
            return format!("{} is {}", name(own), compared(other, edge, is_over));
        }
        if edge != MISSING && is_a_flag {
            return format!("{} is {is_over}", name(feature));
        }
        if edge != MISSING {
            let side = if is_over { "over" } else { "under" };
            return format!("{} is {side} {}", name(feature), rounded(edge));
        }
        let (is, mentions) =
            if is_over { ("is", "mentions") } else { ("is not", "does not mention") };
        if let Some((owner, value)) = feature.split_once('=') {
            format!("{} {is} {}", name(owner), name(value))
        } else if let Some((owner, words)) =
            feature.split_once('~').filter(|_| !feature.contains('#'))
        {
            format!("{} {mentions} \"{words}\"", name(owner))
        } else {
            format!("{} {is} given", name(feature))
        }
    }
}

/// For a feature that is an option's number less another's.
fn compared(other: &str, edge: f32, is_over: bool) -> String {
    let other = match other {
        "the others' most" => "the highest of the others",
        "the others' least" => "the lowest of the others",
        _ => "that of the script's pick",
    };
    let gap = rounded(edge.abs());
    match (is_over, edge >= 0.0) {
        (true, true) => format!("more than {gap} above {other}"),
        (true, false) => format!("no more than {gap} below {other}"),
        (false, true) => format!("no more than {gap} above {other}"),
        (false, false) => format!("more than {gap} below {other}"),
    }
}

fn name(feature: &str, option: Option<&str>) -> String {
    if let Some((first, second)) = feature.split_once(" - ") {
        return format!("{}, beside {second},", name(first, option));
    }
    for part in ["length", "least", "most", "sum"] {
        if let Some(list) = feature.strip_suffix(part).and_then(|rest| rest.strip_suffix(':')) {
            return format!("the {part} of {}", name(list.trim_end_matches(".*"), option));
        }
    }
    let feature = feature.trim_start_matches(FACTS).trim_start_matches('.');
    let (it, its) = match option {
        Some(id) => (id.to_owned(), format!("{id}'s")),
        None => ("that option".to_owned(), "that option's".to_owned()),
    };
    match feature.split_once(OPTION) {
        None if feature == SCRIPT => "the script's pick".to_owned(),
        None if feature.is_empty() => "the state".to_owned(),
        None => feature.to_owned(),
        Some(("", "" | ":id")) => it,
        Some((parent, "")) => format!("{its} {}", parent.trim_end_matches(['.', '@'])),
        // A number in a sentence goes by the word beside it, as in `<option>~# step`.
        Some((_, own)) if own.contains('#') => {
            format!("{its} \"{}\"", own.trim_start_matches(['~', '.', ' ']).replace('#', "N"))
        }
        Some((_, own)) => format!("{its} {}", own.trim_start_matches(['.', ':'])),
    }
}

/// To three significant figures.
fn rounded(number: f32) -> f32 {
    format!("{number:.2e}").parse().unwrap_or(number)
}
