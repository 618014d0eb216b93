//! Sees through the ways in which people disguise a word.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::tidy::is_invisible;

/// Cyrillic and Greek letters, each before the Latin one that it looks like.
const LOOK_ALIKES: &str = "аaвbсcԁdеeһhнhіiјjкkмmоoрpѕsтtуyхxαaβbεeιiκkνvοoρpτtυuχx";
const STAND_INS: &str = "0o1i3e4a5s7t@a$s!i";

fn swapped(c: char, pairs: &str) -> char {
    let (from, to) = (pairs.chars().step_by(2), pairs.chars().skip(1).step_by(2));
    from.zip(to).find(|(from, _)| *from == c).map_or(c, |(_, to)| to)
}

/// Lower case, with no accents, invisible characters or look-alike letters.
pub(super) fn plain(text: &str) -> String {
    let bare = text
        .nfkd()
        .filter(|c| !is_combining_mark(*c) && !is_invisible(*c))
        .flat_map(char::to_lowercase);
    bare.map(|c| if c.is_ascii() { c } else { swapped(c, LOOK_ALIKES) }).collect()
}

/// The words of a plain text, stand-ins still in them. Three or more spaced letters are one word.
pub(super) fn words(plain: &str) -> Vec<String> {
    let pieces = plain.split(|c: char| !c.is_alphanumeric() && !"@$!*'’".contains(c));
    // A `!` at either end is punctuation, and must not hide the word beside it.
    let pieces: Vec<String> = pieces
        .map(|piece| piece.trim_matches(['!', '*', '\'', '’']).replace(['\'', '’'], ""))
        .filter(|piece| !piece.is_empty())
        .collect();
    let is_letter = |piece: &String| piece.chars().count() == 1;
    let runs = pieces.chunk_by(|a, b| is_letter(a) && is_letter(b));
    runs.flat_map(|run| if run.len() >= 3 { vec![run.concat()] } else { run.to_vec() }).collect()
}

/// A word with its stand-ins read as letters. A number is left as it is.
pub(super) fn spelled(word: &str) -> String {
    match word.chars().any(char::is_alphabetic) {
        true => word.chars().map(|c| swapped(c, STAND_INS)).collect(),
        false => word.to_owned(),
    }
}

/// Whether `word` is `listed`, perhaps with its letters drawn out; or has it inside.
pub(super) fn matches(word: &str, listed: &str, inside: bool) -> bool {
    let runs = |text: &str| {
        let letters: Vec<char> = text.chars().collect();
        letters.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect::<Vec<_>>()
    };
    let (word, listed) = (runs(word), runs(listed));
    let same = |part: &[(char, usize)]| {
        part.iter().zip(&listed).all(|(got, want)| got.0 == want.0 && got.1 >= want.1)
    };
    !listed.is_empty()
        && (inside || word.len() == listed.len())
        && word.windows(listed.len()).any(same)
}
