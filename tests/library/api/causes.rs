//! What a hunt says of why its hits come.

use std::fmt::Debug;

use pcgkit::analysis::*;
use pcgkit::*;
use serde::Serialize;

fields! {
    HuntOptions { causes: bool, shrink: bool }
    Hunt { groups: Vec<FailureGroup>, causes: Vec<Cause>, shrunk: Option<Shrunk> }
    FailureGroup { status: Status, exception: String, place: Option<String>, count: usize, example: Hit }
    Cause {
        condition: String, text: String, hits: usize, samples: usize, share_of_hits: f64, rate: f64,
        rate_interval: Interval, rate_elsewhere: f64, fresh_samples: usize,
    }
    Shrunk {
        params: Vec<(String, Value)>, changed: Vec<String>, seed: u32, rate: f64, rate_interval: Interval,
        samples: usize, replay: String, message: Option<String>,
    }
}

implements! {
    [Debug + Clone + Send + Sync + Serialize]: [Cause, FailureGroup, Shrunk];
}
