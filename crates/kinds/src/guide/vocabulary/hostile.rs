//! No goal may be aimed at a player.

const VERBS: [&str; 19] = [
    "attack", "ban", "block", "chase", "fight", "grief", "harm", "hit", "hurt", "kick", "kill",
    "murder", "push", "shoot", "slay", "stab", "steal", "target", "trap",
];

/// The first hostile word of a goal's id or `about`.
pub(super) fn word_in(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let is_hostile = |at: &usize| {
        let (before, after) = (
            at.checked_sub(1).map_or("", |at| words[at]),
            words.get(at + 1).copied().unwrap_or(""),
        );
        match words[*at] {
            // "Heal a hurt diver" and "keep a diver from harm" are kind.
            "hurt" => {
                ["", "to", "and", "then", "or"].contains(&before)
                    || ["a", "an", "the", "any", "them"].contains(&after)
            }
            _ if ["from", "against"].contains(&before) => false,
            word => VERBS.iter().any(|verb| is_form_of(word, verb)),
        }
    };
    (0..words.len()).find(is_hostile).map(|at| words[at].to_owned())
}

fn is_form_of(word: &str, verb: &str) -> bool {
    let doubled = |stem: &str| {
        stem.strip_prefix(verb).is_some_and(|last| last.len() == 1 && verb.ends_with(last))
    };
    word.strip_prefix(verb).is_some_and(|ending| ["", "s", "es"].contains(&ending))
        || word
            .strip_suffix("ing")
            .is_some_and(|stem| stem == verb.trim_end_matches('e') || doubled(stem))
}
