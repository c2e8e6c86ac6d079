//! What a study found of a paper's claims.

use serde::{Serialize, Serializer};

/// The paper's side of a claim.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub(crate) enum Stated {
    Numbers(#[serde(serialize_with = "one_or_many")] Vec<f64>),
    Words(String),
}

/// A claim, with what was measured.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Finding {
    pub what: String,
    pub paper: Stated,
    /// NaN where undefined.
    #[serde(serialize_with = "one_or_many")]
    pub ours: Vec<f64>,
    pub rule: Option<String>,
    pub agrees: Option<bool>,
}

/// How one figure or table compares with the paper's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Agrees,
    Differs,
    StandIn,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Agrees, Self::Differs, Self::StandIn];

    /// One claim that fails is enough to differ. With no stand-in and nothing tested there is no verdict.
    pub fn of(findings: &[Finding], has_stand_in: bool) -> Option<Self> {
        if has_stand_in {
            return Some(Self::StandIn);
        }
        let all_agree = findings.iter().filter_map(|finding| finding.agrees).reduce(|a, b| a && b)?;
        Some(if all_agree { Self::Agrees } else { Self::Differs })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Agrees => "agrees",
            Self::Differs => "differs",
            Self::StandIn => "stand-in",
        }
    }
}

fn one_or_many<S: Serializer>(numbers: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    if numbers.len() > 1 { numbers.serialize(serializer) } else { numbers.first().serialize(serializer) }
}
