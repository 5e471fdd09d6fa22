//! Reads `detection.signature`.

use atrx_source::yaml::Node;

use super::conditions::Conditions;
use super::reader::RuleReader;
use crate::rule::Detection;
use crate::rule::condition::{Condition, ConditionKey, ConditionKind};
use crate::rule::provenance::Provenance;
use crate::rule::signature::Indicator;

impl RuleReader {
    pub(super) fn signature(&mut self, detection: &Node) -> Option<(Detection, Conditions)> {
        let node = self.required(detection, "signature")?;
        self.mapping(node, "`signature`")?;
        let logic = self.keyword_logic(node, "match_logic", &["any", "all"]);
        let items = self.required_list(node, "indicators")?;
        let conditions = self.each(items.iter().enumerate(), |reader, (index, item)| {
            reader.indicator(index, item)
        })?;
        Some((Detection::Signature, Conditions::unnamed(conditions, logic)))
    }

    fn indicator(&mut self, index: usize, node: &Node) -> Option<Condition> {
        self.mapping(node, "an indicator")?;
        let type_name = self.required_word(node, "type", &Indicator::TYPES);
        let value = self.required_text(node, "value");
        let field = self.required_text(node, "target_field");
        let kind = match Indicator::new(type_name?, value?) {
            Ok(indicator) => ConditionKind::Indicator(indicator),
            Err(message) => {
                let span = node.get("value")?.span.clone();
                return self.fail("unknown-value", span, message, "copy it again");
            }
        };
        let mut condition = Condition::new(ConditionKey::Index(index), node, kind);
        condition.field = Some(field?.into());
        if let Some(provenance) = node.get("provenance").map(Provenance::read) {
            condition.description = Some(format!("provenance: {provenance}"));
            condition.provenance = Some(provenance);
        }
        Some(condition)
    }
}
