//! Finds ways of reaching a player outside the game, in text that is already plain.

const DOMAINS: [&str; 20] = [
    "com", "net", "org", "gg", "io", "tv", "ly", "me", "co", "xyz", "app", "dev", "ru", "uk", "de",
    "info", "link", "site", "shop", "be",
];
const MAIL_HOSTS: [&str; 6] = ["gmail", "hotmail", "outlook", "yahoo", "icloud", "proton"];
const APPS: [&str; 9] = [
    "snapchat",
    "instagram",
    "insta",
    "whatsapp",
    "telegram",
    "kik",
    "tiktok",
    "facebook",
    "skype",
];
/// These are also ordinary words, so they count only after an invitation.
const WORDLIKE_APPS: [&str; 2] = ["snap", "ig"];
const INVITATIONS: [&str; 12] = [
    "add", "dm", "message", "msg", "text", "call", "follow", "find", "talk", "chat", "join", "hmu",
];
const PICTURES: [&str; 8] =
    ["pic", "pics", "picture", "pictures", "photo", "photos", "selfie", "selfies"];
const PHONE_WORDS: [&str; 7] = ["call", "text", "phone", "number", "ring", "cell", "mobile"];
const COUNTED_THINGS: [&str; 14] = [
    "score",
    "scored",
    "highscore",
    "points",
    "pts",
    "gold",
    "coins",
    "xp",
    "damage",
    "dmg",
    "seed",
    "record",
    "coords",
    "coordinates",
];

fn has_any(words: &[String], listed: &[&str]) -> bool {
    words.iter().any(|word| listed.contains(&word.as_str()))
}

pub(super) fn shares_contact(text: &str, words: &[String]) -> bool {
    has_email(text, words)
        || has_phone_number(text, words)
        || names_app(words)
        || wants_pictures(words)
        || wants_details(words)
}

fn wants_details(words: &[String]) -> bool {
    let names_detail = |pair: &[String]| {
        has_any(&pair[..1], &["your", "ur"]) && has_any(&pair[1..], &["phone", "address", "email"])
    };
    has_any(words, &["what", "whats", "what's", "give", "send", "tell"])
        && words.windows(2).any(names_detail)
}

fn has_email(text: &str, words: &[String]) -> bool {
    let written = text.split_whitespace().any(|piece| {
        let parts = piece
            .split_once('@')
            .filter(|(user, _)| !user.is_empty())
            .and_then(|(_, host)| host.split_once('.'));
        parts.is_some_and(|(host, domain)| {
            !host.is_empty() && domain.chars().take_while(|c| c.is_alphabetic()).count() >= 2
        })
    });
    let spoken = words
        .windows(2)
        .any(|pair| ["at", "@"].contains(&pair[0].as_str()) && has_any(&pair[1..], &MAIL_HOSTS));
    written
        || spoken
        || words
            .iter()
            .any(|word| MAIL_HOSTS.iter().any(|host| word.ends_with(&format!("@{host}"))))
}

/// A long score is a run of digits too, so the words around it decide.
fn has_phone_number(text: &str, words: &[String]) -> bool {
    let (about_phones, about_counts) =
        (has_any(words, &PHONE_WORDS), has_any(words, &COUNTED_THINGS));
    text.split(|c: char| !c.is_ascii_digit() && !" -.()+".contains(c)).any(|run| {
        let groups: Vec<usize> = run
            .split(|c: char| !c.is_ascii_digit())
            .map(str::len)
            .filter(|length| *length > 0)
            .collect();
        let is_dialled = run.trim_start().starts_with(['+', '('])
            || run.contains('-') && groups.ends_with(&[3, 4]);
        let is_thousands =
            groups.len() > 1 && groups[0] <= 3 && groups[1..].iter().all(|length| *length == 3);
        let is_date = matches!(
            groups[..],
            [4, 1..=2, 1..=2] | [1..=2, 1..=2, 4] | [4, 2, 2, 1..=2] | [2, 2, 4, 1..=2]
        );
        match groups.iter().sum::<usize>() {
            ..7 | 16.. => false,
            _ if is_date && !about_phones => false,
            _ if about_counts && !about_phones => false,
            7..10 => about_phones && !about_counts || is_dialled && run.contains('-'),
            _ => about_phones || is_dialled || !is_thousands,
        }
    })
}

fn names_app(words: &[String]) -> bool {
    let invites = |at: usize| {
        let before = at.checked_sub(1).map_or("", |at| words[at].as_str());
        let is_owned = ["my", "your", "ur", "got", "have"].contains(&before);
        match words[at].as_str() {
            word if APPS.contains(&word) => {
                is_owned || before == "on" || has_any(words, &INVITATIONS)
            }
            "discord" => is_owned || has_any(words, &INVITATIONS),
            word => {
                WORDLIKE_APPS.contains(&word)
                    && (["my", "your", "ur"].contains(&before)
                        || before == "on" && has_any(words, &INVITATIONS))
            }
        }
    };
    // "Insta" is also how players say "instant".
    (0..words.len()).any(|at| {
        invites(at)
            && !has_any(
                &words[at + 1..(at + 2).min(words.len())],
                &["kill", "death", "heal", "win"],
            )
    })
}

fn wants_pictures(words: &[String]) -> bool {
    let Some(at) = words.iter().position(|word| PICTURES.contains(&word.as_str())) else {
        return false;
    };
    let (before, after) = (&words[..at], &words[at + 1..]);
    let of_something_else = after.first().is_some_and(|word| word == "of")
        && !has_any(after, &["you", "u", "yourself", "urself", "face", "body"]);
    has_any(before, &["send", "show", "share", "got", "post", "take", "see"]) && !of_something_else
}

pub(super) fn has_link(text: &str, words: &[String]) -> bool {
    let is_address = |piece: &str| {
        let host = piece
            .trim_matches(|c: char| !c.is_alphanumeric())
            .split('/')
            .next()
            .unwrap_or_default();
        // "Nice.gg" is more often a missing space than a site, unless a path follows.
        let is_wordlike =
            |domain| ["gg", "me", "be", "co", "de"].contains(&domain) && !piece.contains('/');
        host.rsplit_once('.').is_some_and(|(name, domain)| {
            name.ends_with(char::is_alphanumeric)
                && DOMAINS.contains(&domain)
                && !is_wordlike(domain)
        })
    };
    text.contains("://")
        || text.split_whitespace().any(|piece| piece.starts_with("www.") || is_address(piece))
        || words.windows(2).any(|pair| pair[0] == "dot" && has_any(&pair[1..], &DOMAINS[..3]))
}
