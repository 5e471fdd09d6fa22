//! Finds where any of some short strings starts.
//!
//! Every message is searched for credentials, and prose is full of near misses for a vector search
//! such as Teddy. One look-up of the next three bytes has far fewer, and is quicker.

/// No marker is shorter.
const KEY_BYTES: usize = 3;
const SLOT_BITS: u32 = 15;

pub(crate) struct Markers<T> {
    /// For the hash of each key, the index in `groups` of the markers that have it, or 0 for none.
    slots: Box<[u8; 1 << SLOT_BITS]>,
    groups: Vec<Vec<(String, T)>>,
}

fn slot_of(key: &[u8]) -> usize {
    let word = u32::from_le_bytes([key[0], key[1], key[2], 0]);
    (word.wrapping_mul(0x9E37_79B1) >> (32 - SLOT_BITS)) as usize
}

impl<T: Copy> Markers<T> {
    /// Each marker comes with what it stands for.
    pub(crate) fn new(all: impl IntoIterator<Item = (String, T)>) -> Self {
        let slots = vec![0; 1 << SLOT_BITS].try_into();
        let mut markers = Self {
            slots: slots.expect("the lengths are equal"),
            groups: vec![Vec::new()],
        };
        for (marker, meaning) in all {
            let group = &mut markers.slots[slot_of(marker.as_bytes())];
            if *group == 0 {
                *group = markers.groups.len().try_into().expect("they are few");
                markers.groups.push(Vec::new());
            }
            markers.groups[usize::from(*group)].push((marker, meaning));
        }
        markers
    }

    /// Visits the start, the end and the meaning of each marker in `text`, in order of their starts.
    /// Those that start together come in the order in which they were given.
    pub(crate) fn for_each(&self, text: &str, mut visit: impl FnMut(usize, usize, T)) {
        let bytes = text.as_bytes();
        let mut from = 0;
        while let Some(skipped) = self.next_key(&bytes[from..]) {
            let start = from + skipped;
            let group = self.slots[slot_of(&bytes[start..])];
            for (marker, meaning) in &self.groups[usize::from(group)] {
                if bytes[start..].starts_with(marker.as_bytes()) {
                    visit(start, start + marker.len(), *meaning);
                }
            }
            from = start + 1;
        }
    }

    fn next_key(&self, bytes: &[u8]) -> Option<usize> {
        const STRIDE: usize = 8;
        let group_at = |key: &[u8]| self.slots[slot_of(key)];
        // Several keys are tested with one branch.
        let mut at = 0;
        while let Some(block) = bytes[at..].first_chunk::<{ STRIDE + KEY_BYTES }>()
            && (0..STRIDE).fold(0, |any, nth| any | group_at(&block[nth..])) == 0
        {
            at += STRIDE;
        }
        let mut keys = bytes[at..].windows(KEY_BYTES);
        Some(at + keys.position(|key| group_at(key) != 0)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_marker_is_found_wherever_it_stands() {
        let all = ["abab", "aba", "bab", "a-é"];
        let markers = Markers::new(all.map(String::from).into_iter().zip(0..));
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let pieces =
                (0..random.usize(..40)).map(|_| ["a", "b", "-", "é", "xyz"][random.usize(..5)]);
            let text = String::from_iter(pieces);
            let mut expected = Vec::new();
            for (start, _) in text.char_indices() {
                let found = (0..)
                    .zip(all)
                    .filter(|(_, one)| text[start..].starts_with(one));
                expected.extend(found.map(|(number, one)| (start, start + one.len(), number)));
            }
            let mut found = Vec::new();
            markers.for_each(&text, |start, end, number| found.push((start, end, number)));
            assert_eq!(found, expected, "{text}");
        }
    }
}
