//! Wildcards and brace lists that are matched as they are written.
//!
//! A hook loads hundreds of patterns to check one call, so compiling them would cost far more than
//! matching them does.

/// Whether `text` has a character that [`matches`] takes for a wildcard.
pub(crate) fn is_in(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// Whether `pattern` matches all of `text`. It knows `*`, `?`, `[a-z]`, `[!a-z]` and a backslash
/// as an escape. The cost is at most the product of the two lengths.
pub(crate) fn matches(mut pattern: &str, mut text: &str) -> bool {
    // What follows the last `*`, and the text at which that was last tried.
    let mut retry = None;
    loop {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            retry = Some((rest, text));
            continue;
        }
        let Some((c, later)) = split_first(text) else {
            return pattern.is_empty();
        };
        if let Some(rest) = after_match(pattern, c) {
            (pattern, text) = (rest, later);
        } else if let Some((rest, tried)) = retry
            && let Some((_, later)) = split_first(tried)
        {
            (pattern, text) = (rest, later);
            retry = Some((rest, later));
        } else {
            return false;
        }
    }
}

fn split_first(text: &str) -> Option<(char, &str)> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.as_str()))
}

/// The rest of `pattern`, if its first element matches `c`.
fn after_match(pattern: &str, c: char) -> Option<&str> {
    let (first, rest) = split_first(pattern)?;
    match first {
        '?' => Some(rest),
        '[' if let Some((class, rest)) = rest.split_once(']') => {
            is_in_class(class, c).then_some(rest)
        }
        '\\' if let Some((escaped, rest)) = split_first(rest) => (escaped == c).then_some(rest),
        _ => (first == c).then_some(rest),
    }
}

fn is_in_class(class: &str, c: char) -> bool {
    let negated = class.strip_prefix(['!', '^']);
    let mut members = negated.unwrap_or(class);
    while let Some((low, rest)) = split_first(members) {
        let range = rest.strip_prefix('-').and_then(split_first);
        let (high, rest) = range.unwrap_or((low, rest));
        if (low..=high).contains(&c) {
            return negated.is_none();
        }
        members = rest;
    }
    negated.is_some()
}

/// The texts that the brace lists in `text` stand for, as `a{b,c}` does for `ab` and `ac`. Only a
/// character at an offset that `is_syntax` can open, divide or close a list.
///
/// Each text that is made on the way is taken from `budget`. Returns `None` once that is used up.
pub(crate) fn expand_braces(
    text: &str,
    is_syntax: impl Fn(usize) -> bool,
    budget: &mut usize,
) -> Option<Vec<String>> {
    if !text.contains('{') {
        return Some(vec![text.into()]);
    }
    let marked = text.char_indices().map(|(at, c)| (c, is_syntax(at)));
    let mut pending: Vec<Vec<_>> = vec![marked.collect()];
    let mut texts = Vec::new();
    while let Some(chars) = pending.pop() {
        let Some(bounds) = first_list(&chars) else {
            texts.push(chars.iter().map(|(c, _)| c).collect());
            continue;
        };
        let (before, after) = (&chars[..bounds[0]], &chars[bounds[bounds.len() - 1] + 1..]);
        for pair in bounds.windows(2).rev() {
            let choice = [before, &chars[pair[0] + 1..pair[1]], after].concat();
            let left = budget.checked_sub(choice.len() + 1);
            *budget = left.unwrap_or(0);
            left?;
            pending.push(choice);
        }
    }
    Some(texts)
}

/// Where the leftmost list has its opening brace, its commas and its closing brace.
fn first_list(chars: &[(char, bool)]) -> Option<Vec<usize>> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut first: Option<Vec<usize>> = None;
    for (index, marked) in chars.iter().enumerate() {
        match marked {
            ('{', true) => open.push(vec![index]),
            (',', true) if let Some(bounds) = open.last_mut() => bounds.push(index),
            ('}', true) if let Some(mut bounds) = open.pop() => {
                bounds.push(index);
                if bounds.len() > 2 && first.as_ref().is_none_or(|first| bounds[0] < first[0]) {
                    first = Some(bounds);
                }
            }
            _ => {}
        }
    }
    first
}
