//! Which rules and cases are tested.

use atrx_engine::{Pack, SelectBy};
use atrx_runner::CaseKind;
use clap::ValueEnum;

use crate::error::Error;
use crate::packs;

/// Filters narrow what is tested, never what it is matched against.
#[derive(clap::Args)]
#[command(next_help_heading = "Filters (repeat one, or use commas)", about = None, long_about = None)]
pub(super) struct Filters {
    /// Test only this rule: its id, the id's last part (00042), or a prefix and *
    #[arg(long = "id", value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,

    /// Test only the rules of this category
    #[arg(long = "category", value_name = "NAME", value_delimiter = ',')]
    categories: Vec<String>,

    /// Run only this kind of case
    #[arg(long = "kind", value_name = "KIND", value_enum, value_delimiter = ',')]
    kinds: Vec<Kind>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    #[value(name = "true_positive", alias = "tp")]
    TruePositive,
    #[value(name = "true_negative", alias = "tn")]
    TrueNegative,
    Evasion,
}

impl Filters {
    pub(super) fn kinds(&self) -> Vec<CaseKind> {
        let kind = |kind: &Kind| match kind {
            Kind::TruePositive => CaseKind::TruePositive,
            Kind::TrueNegative => CaseKind::TrueNegative,
            Kind::Evasion => CaseKind::Evasion,
        };
        if self.kinds.is_empty() {
            CaseKind::ALL.to_vec()
        } else {
            self.kinds.iter().map(kind).collect()
        }
    }

    /// The rules that pass the filters.
    pub(super) fn select(&self, tested: &Pack) -> Result<Pack, Error> {
        let mut selected = tested.clone();
        for (option, names, by) in [
            ("--id", &self.ids, SelectBy::Id),
            ("--category", &self.categories, SelectBy::Category),
        ] {
            // With no rule to test, the errors of loading say more than that a name picks none.
            if !tested.rules().is_empty() && !names.is_empty() {
                let picked = packs::select(tested, option, names, by)?;
                selected.retain(|rule| picked.contains(&rule.id));
            }
        }
        Ok(selected)
    }
}
