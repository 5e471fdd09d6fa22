//! Which rules of a pack a scan runs.

use atrx_engine::{Engine, EventKind, Options, Pack, Rule};

use super::Settings;
use crate::status::Error;
use crate::{output, words};

/// An engine for the rules that `settings` pick.
pub(super) fn engine(mut pack: Pack, settings: &Settings) -> Result<Engine, Error> {
    for (option, names) in [("include", &settings.include), ("exclude", &settings.exclude)] {
        if let Some(name) = names.iter().find(|name| !pack.rules().iter().any(|rule| picks(name, rule))) {
            let mut categories: Vec<_> = pack.rules().iter().map(|rule| &rule.category).collect();
            categories.sort_unstable();
            categories.dedup();
            return Err(Error::new(format!("{option} {name:?} picks no rule")).with_advice(format!(
                "give a rule's whole id, or a category: {}",
                words::list(categories, 20)
            )));
        }
    }
    let mut options = Options::default();
    options.compat = settings.compat.unwrap_or_default();
    options.lane = settings.lane.unwrap_or_default();
    options.keep_suppressed = settings.show_suppressed.unwrap_or_default();
    pack.retain(|rule| {
        let is_in = |names: &[String]| names.iter().any(|name| picks(name, rule));
        (settings.include.is_empty() || is_in(&settings.include))
            && !is_in(&settings.exclude)
            && settings.severity.is_none_or(|least| rule.severity >= least)
            && rule.is_active()
            && rule.is_in_lane(options.lane)
    });
    let engine = Engine::new(pack, options);
    // Every rule that can fire at all applies to this kind of event.
    if !engine.pack().rules().iter().any(|rule| engine.applies(rule, EventKind::McpExchange)) {
        output::note(
            "warning: no rule can fire; check --include, --exclude, --lane, --severity and the rules' status",
        );
    }
    Ok(engine)
}

fn picks(name: &str, rule: &Rule) -> bool {
    let name = name.trim();
    [&rule.id, &rule.category].into_iter().any(|own| match name.strip_suffix('*') {
        Some(start) => own.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start)),
        None => own.eq_ignore_ascii_case(name),
    })
}
