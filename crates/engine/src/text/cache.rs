//! The distinct texts of one message, so that each is prepared and scanned once.

use super::prepared::PreparedText;
use crate::event::Event;

/// The copies of only one text of this size are held at a time.
const HUGE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(crate) struct TextCache<'a> {
    texts: Vec<PreparedText<'a>>,
}

impl<'a> TextCache<'a> {
    /// The prepared text of a field, unless that is empty.
    pub(crate) fn prepare(
        &mut self,
        event: &'a Event<'_>,
        field: &str,
    ) -> Option<&PreparedText<'a>> {
        let index = self.index_of(event, field)?;
        Some(self.get(index))
    }

    /// As [`Self::prepare`], but gives an index for [`Self::get`], which holds until the next
    /// trim.
    pub(crate) fn index_of(&mut self, event: &'a Event<'_>, field: &str) -> Option<usize> {
        let (text, is_json) = event.resolve(field)?;
        if let Some(index) = self
            .texts
            .iter()
            .rposition(|known| known.is_of(text, is_json))
        {
            return Some(index);
        }
        self.make_room(text);
        self.texts.push(PreparedText::new(text, is_json));
        Some(self.texts.len() - 1)
    }

    pub(crate) fn get(&mut self, index: usize) -> &PreparedText<'a> {
        self.make_room(self.texts[index].source());
        &self.texts[index]
    }

    fn make_room(&mut self, text: &str) {
        if text.len() < HUGE_BYTES {
            return;
        }
        for other in &mut self.texts {
            if other.source().len() >= HUGE_BYTES && !std::ptr::eq(other.source(), text) {
                other.release();
            }
        }
    }

    /// Drops old and huge texts. This bounds memory, and the search for an equal text, in a message
    /// of many events.
    pub(crate) fn trim(&mut self) {
        const KEPT_TEXTS: usize = 16;
        let excess = self.texts.len().saturating_sub(KEPT_TEXTS);
        self.texts.drain(..excess);
        self.texts.retain(|text| text.source().len() < HUGE_BYTES);
    }
}
