use std::sync::Arc;

use atrx_pattern::{Candidates, Flags, Matches, OutOfBudget, Pattern, PatternSet, SyntaxError, Text};

const FLAGS: Flags = Flags { ignore_case: true, unicode: false };

#[test]
fn patterns_match_alone_and_in_a_set() -> Result<(), OutOfBudget> {
    let (pattern, text) = (Pattern::new(r"grey\s+seal", FLAGS).unwrap(), Text::new("é Grey seal"));
    assert_eq!((pattern.source(), pattern.flags()), (r"grey\s+seal", FLAGS));
    assert_eq!((text.as_str().len(), text.len_utf16(), Text::MAX_UNITS), (12, 11, 1 << 31));
    let matches: Matches<'_> = pattern.search(&text)?.unwrap();
    assert_eq!(
        (Vec::from_iter(matches.starts()), matches.span_at(3), matches.is_complete()),
        (vec![3], 3..12, true)
    );

    let set = PatternSet::new(["walrus", "seal"].map(|it| Arc::new(Pattern::new(it, FLAGS).unwrap())).into());
    let candidates: Candidates = set.scan(&text);
    assert!(candidates.patterns().eq([1]) && set.search(1, &text, &candidates)?.is_some());

    let SyntaxError { message, span, .. } = Pattern::new("a(", FLAGS).unwrap_err();
    assert_eq!((message.is_empty(), span.start), (false, 1));
    Ok(())
}
