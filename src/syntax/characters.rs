//! The classes of character that tokens are made of.

/// Whether the character may continue a name or a variable.
#[inline(always)]
pub fn is_alphanumeric(c: char) -> bool {
    if c.is_ascii() {
        c.is_ascii_alphanumeric() || c == '_'
    } else {
        unicode_ident::is_xid_continue(c)
    }
}

#[inline]
pub fn is_variable_start(c: char) -> bool {
    c == '_' || c.is_uppercase() && unicode_ident::is_xid_start(c)
}

/// Letters of scripts without case begin atoms.
#[inline]
pub fn is_atom_start(c: char) -> bool {
    unicode_ident::is_xid_start(c) && !c.is_uppercase()
}

/// Whether the character joins with its like into atoms such as `=..` and `→`.
#[inline]
pub fn is_symbol(c: char) -> bool {
    match c {
        '#' | '$' | '&' | '*' | '+' | '-' | '.' | '/' | ':' | '<' | '=' | '>' | '?' | '@' | '^'
        | '~' | '\\' => true,
        _ => !c.is_ascii() && !is_alphanumeric(c) && !c.is_whitespace() && is_visible(c),
    }
}

/// Whether the character can be seen for what it is when it stands between quotes.
#[inline]
pub(super) fn is_visible(c: char) -> bool {
    let is_format = matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}' | '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{fff0}'..='\u{ffff}');
    c == ' ' || !(c.is_control() || c.is_whitespace() || is_format)
}

/// A byte order mark counts as layout, since joined files have them in the middle.
#[inline(always)]
pub(super) fn is_layout(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

pub fn is_variable_name(text: &str) -> bool {
    text.starts_with(is_variable_start) && text.chars().all(is_alphanumeric)
}
