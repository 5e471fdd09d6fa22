//! Which rules of a pack a scan runs.

use atrx_engine::{Engine, EventKind, Options, Pack, SelectBy};

use super::Settings;
use crate::status::Error;
use crate::{output, packs};

/// An engine for the rules that `settings` pick.
pub(super) fn engine(mut pack: Pack, settings: &Settings) -> Result<Engine, Error> {
    let included = packs::select(&pack, "include", &settings.include, SelectBy::IdOrCategory)?;
    let excluded =
        packs::select(&pack, "exclude", &settings.exclude, SelectBy::IdOrCategory)?.unwrap_or_default();
    let mut options = Options::default();
    options.compat = settings.compat.unwrap_or_default();
    options.lane = settings.lane.unwrap_or_default();
    options.keep_suppressed = settings.show_suppressed.unwrap_or_default();
    pack.retain(|rule| {
        included.as_ref().is_none_or(|included| included.get(&rule.id).is_some())
            && excluded.get(&rule.id).is_none()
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
