//! How high a rate could be, given what a corpus showed.

const RISK: f64 = 0.05;

/// The Clopper-Pearson bound: the rate at which `hits` or fewer in `samples` has a chance of 5%.
pub(super) fn upper(hits: usize, samples: usize) -> f64 {
    if hits >= samples {
        return 1.0;
    }
    let ln_choices: f64 = (0..hits)
        .map(|i| ((samples - i) as f64 / (i + 1) as f64).ln())
        .sum();
    // From the last term down. Above the observed rate the terms only shrink, so none overflows.
    let chance = |rate: f64| {
        let last =
            (ln_choices + hits as f64 * rate.ln() + (samples - hits) as f64 * (-rate).ln_1p())
                .exp();
        let earlier = (1..=hits).rev().scan(last, |term, count| {
            *term *= count as f64 / (samples - count + 1) as f64 * (1.0 - rate) / rate;
            (*term > 1e-20).then_some(*term)
        });
        last + earlier.sum::<f64>()
    };
    let (mut low, mut high) = (hits as f64 / samples as f64, 1.0);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if chance(middle) > RISK {
            low = middle
        } else {
            high = middle
        }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::upper;

    #[test]
    fn it_agrees_with_closed_forms_and_tables() {
        for (hits, samples, expected) in [
            (0, 1000, 1.0 - 0.05_f64.powf(0.001)),
            (9, 10, 0.95_f64.powf(0.1)),
            (1, 10, 0.394_163),
            (5, 100, 0.102_253),
            (500_000, 1_000_000, 0.500_823),
            (7, 7, 1.0),
        ] {
            assert!(
                (upper(hits, samples) - expected).abs() < 1e-6,
                "{hits} of {samples}"
            );
        }
    }
}
