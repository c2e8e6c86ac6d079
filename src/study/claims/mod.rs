//! What a paper states, beside what a study measured. A verdict is always computed, never written down.

mod quantity;

use pcgkit_core::words;

pub(crate) use self::quantity::{Quantity, Results};
use crate::Result;
use crate::expression::{Comparison, Reader};
use crate::report::{Finding, Stated};

/// One number or statement of a paper.
pub(crate) struct Claim {
    pub what: String,
    pub paper: Stated,
    /// `None` if the study has nothing to put beside it.
    pub ours: Option<Quantity>,
    /// `None` if the two are only shown.
    pub test: Option<Test>,
}

/// When ours agrees.
pub(crate) enum Test {
    /// The range of our numbers comes this near to the range of the paper's.
    Within(f64),
    /// Each of our numbers compares so with a limit. The text is how it was written.
    Compare { comparison: Comparison, limit: f64, text: String },
}

impl Test {
    /// Reads text such as `> 0.95`.
    pub fn comparison(text: &str) -> Result<Self> {
        let mut reader = Reader::new(text);
        let comparison = reader.comparison().ok_or_else(|| reader.expected("a comparison such as `>`"))?;
        let limit = reader.number().ok_or_else(|| reader.expected("a number"))?;
        reader.end("the end")?;
        Ok(Self::Compare { comparison, limit, text: text.trim().into() })
    }

    fn passes(&self, paper: &Stated, ours: &[f64]) -> bool {
        if ours.is_empty() || ours.iter().any(|number| number.is_nan()) {
            return false;
        }
        let least = |numbers: &[f64]| numbers.iter().copied().fold(f64::INFINITY, f64::min);
        let greatest = |numbers: &[f64]| numbers.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        match (self, paper) {
            (Self::Compare { comparison, limit, .. }, _) => ours.iter().all(|&number| comparison.holds(number, *limit)),
            (Self::Within(margin), Stated::Numbers(paper)) => {
                least(ours) - greatest(paper) <= *margin && least(paper) - greatest(ours) <= *margin
            }
            (Self::Within(_), Stated::Words(_)) => false,
        }
    }

    fn in_words(&self, has_ranges: bool) -> String {
        match self {
            Self::Compare { text, .. } => text.clone(),
            Self::Within(0.0) => if has_ranges { "ranges overlap" } else { "equal" }.into(),
            Self::Within(margin) => {
                format!("{}within {}", if has_ranges { "ranges " } else { "" }, words::short(*margin))
            }
        }
    }
}

impl Claim {
    /// `ours` are the numbers that its quantity came to.
    pub fn judge(self, ours: Vec<f64>) -> Finding {
        let has_ranges = ours.len() > 1 || matches!(&self.paper, Stated::Numbers(numbers) if numbers.len() > 1);
        let rule = self.test.as_ref().map(|test| test.in_words(has_ranges));
        let agrees = self.test.map(|test| test.passes(&self.paper, &ours));
        Finding { what: self.what, paper: self.paper, ours, rule, agrees }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::Verdict;

    fn judged(paper: &[f64], test: Option<Test>, ours: &[f64]) -> Finding {
        Claim { what: String::new(), paper: Stated::Numbers(paper.into()), ours: None, test }.judge(ours.into())
    }

    #[test]
    fn numbers_agree_within_the_margin_and_lists_where_their_ranges_meet() {
        let agrees = |paper: &[f64], margin, ours: &[f64]| judged(paper, Some(Test::Within(margin)), ours).agrees;
        assert_eq!([3.25, 3.75, 4.0].map(|ours| agrees(&[3.5], 0.25, &[ours])), [true, true, false].map(Some));
        assert_eq!(agrees(&[5.0, 1.0], 0.0, &[9.0, 4.0]), Some(true));
        assert_eq!(agrees(&[5.0, 1.0], 0.0, &[9.0, 6.0]), Some(false));
        assert_eq!(agrees(&[5.0, 1.0], 0.0, &[0.5, -1.0]), Some(false));
    }

    #[test]
    fn an_undefined_or_missing_number_never_agrees() {
        for ours in [&[][..], &[f64::NAN], &[1.0, f64::NAN]] {
            assert_eq!(judged(&[1.0], Some(Test::Within(9.0)), ours).agrees, Some(false));
            assert_eq!(judged(&[1.0], Test::comparison("!= 5").ok(), ours).agrees, Some(false));
        }
    }

    #[test]
    fn one_failed_claim_decides_unless_there_is_a_stand_in() {
        let [passed, failed] = ["> 50%", "> 2"].map(|text| judged(&[1.0], Test::comparison(text).ok(), &[1.0, 3.0]));
        let shown = judged(&[1.0], None, &[7.0]);
        assert_eq!(Verdict::of(&[passed.clone(), shown.clone()], false), Some(Verdict::Agrees));
        assert_eq!(Verdict::of(&[passed.clone(), failed.clone()], false), Some(Verdict::Differs));
        assert_eq!(Verdict::of(&[passed, failed], true), Some(Verdict::StandIn));
        assert_eq!(Verdict::of(&[shown], false), None);
    }
}
