use unicode_normalization::UnicodeNormalization;

pub(crate) fn is_invisible(c: char) -> bool {
    let is_filler = matches!(c, '\u{115f}' | '\u{1160}' | '\u{180e}' | '\u{3164}');
    let is_joiner = matches!(c, '\u{ad}' | '\u{34f}' | '\u{200b}'..='\u{200d}' | '\u{feff}');
    let is_direction = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}');
    let is_format = matches!(c, '\u{2060}'..='\u{206f}' | '\u{e0000}'..='\u{e007f}');
    is_filler || is_joiner || is_direction || is_format
}

/// NFKC, with control and invisible characters as spaces, and no runs of space or space at the
/// ends.
pub(crate) fn tidy(text: &str) -> String {
    let spaced: String =
        text.nfkc().map(|c| if c.is_control() || is_invisible(c) { ' ' } else { c }).collect();
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub(crate) fn clip(text: &str, characters: usize) -> String {
    text.chars().take(characters).collect()
}
