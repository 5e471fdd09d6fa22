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
    let mut low = hits as f64 / samples as f64;
    let mut high = 1.0;
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        if chance_of_at_most(hits, samples, middle, ln_choices) > RISK {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

/// The binomial chance of `hits` or fewer. `ln_choices` is the logarithm of `samples` choose
/// `hits`.
///
/// The terms are summed from the last one down. Above the observed rate they only shrink, so none
/// overflows.
fn chance_of_at_most(hits: usize, samples: usize, rate: f64, ln_choices: f64) -> f64 {
    let misses = (samples - hits) as f64;
    let last = (ln_choices + hits as f64 * rate.ln() + misses * (-rate).ln_1p()).exp();
    let mut term = last;
    let mut earlier = 0.0;
    for count in (1..=hits).rev() {
        term *= count as f64 / (samples - count + 1) as f64 * (1.0 - rate) / rate;
        if term > 1e-20 {
            earlier += term;
        } else {
            break;
        }
    }
    last + earlier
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
