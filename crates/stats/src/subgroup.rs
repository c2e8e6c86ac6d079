//! Finding a short rule that marks out where hits are commonest.
//!
//! A rule is scored by the log-likelihood ratio of one rate inside it and another outside, against one rate for all, as
//! in Kulldorff, "A Spatial Scan Statistic". Clauses are added greedily from several starts, and each is then chosen anew
//! given the others. The best of many rules flatters itself, so a caller must confirm it on other data.

const MOST_CLAUSES: usize = 4;
const STARTS: usize = 6;
/// A threshold is rounded if that costs less than this of the score, or less than a hundredth of it.
const ROUNDING_COST: f64 = 2.0;
/// With more numbers, there are too many pairs to compare.
const MOST_COMPARED: usize = 16;

/// What a column holds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Column {
    /// Real numbers.
    Real,
    /// Whole numbers.
    Whole,
    /// One of so many values, counted from 0.
    Category(usize),
}

/// A test of one row. Its first number is the place of a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Clause {
    /// The value is greater than this.
    Above(usize, f64),
    /// It is not.
    AtMost(usize, f64),
    /// The category is this one.
    Is(usize, f64),
    /// It is another.
    IsNot(usize, f64),
    /// The value is greater than that of another column.
    Exceeds(usize, usize),
    /// It is no less.
    Reaches(usize, usize),
}

impl Clause {
    /// Whether the row passes.
    #[inline]
    pub fn holds(self, row: &[f64]) -> bool {
        match self {
            Self::Above(column, threshold) => row[column] > threshold,
            Self::AtMost(column, threshold) => row[column] <= threshold,
            Self::Is(column, value) => row[column] == value,
            Self::IsNot(column, value) => row[column] != value,
            Self::Exceeds(column, other) => row[column] > row[other],
            Self::Reaches(column, other) => row[column] >= row[other],
        }
    }

    /// The column that it is about.
    pub fn column(self) -> usize {
        let (Self::Above(column, _)
        | Self::AtMost(column, _)
        | Self::Is(column, _)
        | Self::IsNot(column, _)
        | Self::Exceeds(column, _)
        | Self::Reaches(column, _)) = self;
        column
    }

    fn with_threshold(self, threshold: f64) -> Self {
        match self {
            Self::Above(column, _) => Self::Above(column, threshold),
            Self::AtMost(column, _) => Self::AtMost(column, threshold),
            other => other,
        }
    }
}

/// Whether the row passes every clause.
pub fn meets(rule: &[Clause], row: &[f64]) -> bool {
    rule.iter().all(|clause| clause.holds(row))
}

/// One row, and whether it is a hit.
#[derive(Debug, Clone)]
pub struct Example {
    /// One for each column.
    pub values: Vec<f64>,
    /// What the rule is to predict.
    pub is_hit: bool,
}

/// The best rule in which each clause adds at least `least_gain` to the score, beyond what choosing among the columns
/// explains. It is empty if there is none.
pub fn best_rule(columns: &[Column], examples: &[Example], least_gain: f64) -> Vec<Clause> {
    let search = Search::new(columns, examples, least_gain + (2.0 * columns.len() as f64).ln());
    let mut starts = search.candidates(&[]);
    starts.sort_by(|a, b| b.score.total_cmp(&a.score));
    let rules = starts.iter().take(STARTS).map(|start| search.grow(start.clause));
    let mut best = Vec::new();
    for rule in rules {
        if search.worth(&rule) > search.worth(&best) {
            best = rule;
        }
    }
    search.round_thresholds(&mut best);
    best.sort_by_key(|&clause| (clause.column(), !matches!(clause, Clause::Above(..))));
    best
}

#[derive(Clone, Copy, Default)]
struct Counts {
    hits: usize,
    rows: usize,
}

impl Counts {
    fn add(&mut self, example: &Example) {
        self.hits += usize::from(example.is_hit);
        self.rows += 1;
    }

    fn of<'a>(examples: impl Iterator<Item = &'a Example>) -> Self {
        let mut counts = Self::default();
        for example in examples {
            counts.add(example);
        }
        counts
    }

    fn without(self, part: Self) -> Self {
        Self { hits: self.hits - part.hits, rows: self.rows - part.rows }
    }

    fn log_likelihood(self) -> f64 {
        let term = |count: usize| if count == 0 { 0.0 } else { count as f64 * (count as f64 / self.rows as f64).ln() };
        term(self.hits) + term(self.rows - self.hits)
    }
}

#[derive(Clone, Copy)]
struct Candidate {
    clause: Clause,
    /// Of the rule with this clause added.
    score: f64,
}

struct Search<'a> {
    columns: &'a [Column],
    examples: &'a [Example],
    /// For each column of numbers, the examples in its order.
    orders: Vec<Vec<usize>>,
    /// Those that have no threshold to choose.
    fixed_clauses: Vec<Clause>,
    all: Counts,
    cost_of_clause: f64,
}

impl<'a> Search<'a> {
    fn new(columns: &'a [Column], examples: &'a [Example], cost_of_clause: f64) -> Self {
        let mut orders = vec![Vec::new(); columns.len()];
        let mut fixed_clauses = Vec::new();
        for (column, &kind) in columns.iter().enumerate() {
            if let Column::Category(count) = kind {
                fixed_clauses.extend((0..count).map(|value| Clause::Is(column, value as f64)));
                if count > 2 {
                    fixed_clauses.extend((0..count).map(|value| Clause::IsNot(column, value as f64)));
                }
            } else {
                orders[column] = (0..examples.len()).collect();
                orders[column].sort_by(|&a, &b| examples[a].values[column].total_cmp(&examples[b].values[column]));
            }
        }
        let numbers: Vec<usize> = (0..columns.len()).filter(|&column| !orders[column].is_empty()).collect();
        let compared = if numbers.len() <= MOST_COMPARED { &numbers[..] } else { &[] };
        for &column in compared {
            for &other in numbers.iter().filter(|&&other| other != column && columns[other] == columns[column]) {
                fixed_clauses.push(Clause::Exceeds(column, other));
                if columns[column] == Column::Whole {
                    fixed_clauses.push(Clause::Reaches(column, other));
                }
            }
        }
        Self { columns, examples, orders, fixed_clauses, all: Counts::of(examples.iter()), cost_of_clause }
    }

    fn score_of(&self, inside: Counts) -> f64 {
        if inside.hits * self.all.rows <= self.all.hits * inside.rows {
            return 0.0;
        }
        inside.log_likelihood() + self.all.without(inside).log_likelihood() - self.all.log_likelihood()
    }

    fn score(&self, rule: &[Clause]) -> f64 {
        self.score_of(Counts::of(self.examples.iter().filter(|example| meets(rule, &example.values))))
    }

    fn worth(&self, rule: &[Clause]) -> f64 {
        self.score(rule) - self.cost_of_clause * rule.len() as f64
    }

    /// Each clause that could join the rule, with its best threshold.
    fn candidates(&self, rule: &[Clause]) -> Vec<Candidate> {
        let is_inside: Vec<bool> = self.examples.iter().map(|example| meets(rule, &example.values)).collect();
        let inside: Vec<&Example> =
            (0..is_inside.len()).filter(|&row| is_inside[row]).map(|row| &self.examples[row]).collect();
        let mut candidates = Vec::new();
        for &clause in &self.fixed_clauses {
            let counts = Counts::of(inside.iter().copied().filter(|example| clause.holds(&example.values)));
            candidates.push(Candidate { clause, score: self.score_of(counts) });
        }
        for (column, order) in self.orders.iter().enumerate() {
            let sorted: Vec<&Example> =
                order.iter().filter(|&&row| is_inside[row]).map(|&row| &self.examples[row]).collect();
            candidates.extend(self.best_cuts(column, &sorted).into_iter().flatten());
        }
        candidates
    }

    /// The best `AtMost` and the best `Above`.
    fn best_cuts(&self, column: usize, sorted: &[&Example]) -> [Option<Candidate>; 2] {
        let whole = Counts::of(sorted.iter().copied());
        let mut below = Counts::default();
        let mut at_most: Option<Candidate> = None;
        let mut above: Option<Candidate> = None;
        for pair in sorted.windows(2) {
            below.add(pair[0]);
            let low = pair[0].values[column];
            let high = pair[1].values[column];
            // Between two reals of one outcome, a cut can always be bettered.
            let is_within_run = self.columns[column] == Column::Real && pair[0].is_hit == pair[1].is_hit;
            if low == high || is_within_run {
                continue;
            }
            let sides = [
                (&mut at_most, below, Clause::AtMost(column, low)),
                (&mut above, whole.without(below), Clause::Above(column, low)),
            ];
            for (best, counts, clause) in sides {
                let score = self.score_of(counts);
                if best.is_none_or(|best| score > best.score) {
                    *best = Some(Candidate { clause: clause.with_threshold(roundest(low, high)), score });
                }
            }
        }
        [at_most, above]
    }

    fn best_addition(&self, rule: &[Clause]) -> Option<Candidate> {
        self.candidates(rule).into_iter().reduce(|best, other| if other.score > best.score { other } else { best })
    }

    /// The rule that is worth most on the way from this clause to the longest. Each end of a narrow band is worth little
    /// alone, so growth does not stop at a weak clause.
    fn grow(&self, first: Clause) -> Vec<Clause> {
        let mut rule = vec![first];
        let mut best = rule.clone();
        while rule.len() < MOST_CLAUSES
            && let Some(next) = self.best_addition(&rule).filter(|next| next.score > self.score(&rule))
        {
            rule.push(next.clause);
            for _ in 0..2 * rule.len() {
                let oldest = rule.remove(0);
                rule.push(self.best_addition(&rule).map_or(oldest, |better| better.clause));
            }
            let pruned = self.pruned(rule.clone());
            if self.worth(&pruned) > self.worth(&best) {
                best = pruned;
            }
        }
        best
    }

    fn pruned(&self, mut rule: Vec<Clause>) -> Vec<Clause> {
        for place in (0..rule.len()).rev() {
            let mut shorter = rule.clone();
            shorter.remove(place);
            if self.worth(&shorter) >= self.worth(&rule) {
                rule = shorter;
            }
        }
        rule
    }

    /// A programmer's threshold is more likely 0.7 than 0.7003.
    fn round_thresholds(&self, rule: &mut [Clause]) {
        for place in 0..rule.len() {
            let (Clause::Above(column, exact) | Clause::AtMost(column, exact)) = rule[place] else { continue };
            if self.columns[column] != Column::Real {
                continue;
            }
            let score = self.score(rule);
            let least = score - ROUNDING_COST.max(score / 100.0);
            let rounded = (0..6).filter_map(|digits| format!("{exact:.digits$e}").parse().ok());
            for threshold in [0.0].into_iter().chain(rounded).chain([exact]) {
                rule[place] = rule[place].with_threshold(threshold);
                if self.score(rule) >= least {
                    break;
                }
            }
        }
    }
}

/// A number with the fewest digits from `low` up to, but without, `high`.
pub fn roundest(low: f64, high: f64) -> f64 {
    let middle = low + (high - low) / 2.0;
    let whole =
        [middle.floor(), low].into_iter().filter(|_| low.fract() == 0.0 && high.fract() == 0.0 && high - low >= 1.0);
    let rounded = (0..17).filter_map(|digits| format!("{middle:.digits$e}").parse().ok());
    whole.chain([0.0]).chain(rounded).find(|number| (low..high).contains(number)).unwrap_or(low)
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;

    const COLUMNS: [Column; 5] = [Column::Whole, Column::Category(2), Column::Real, Column::Whole, Column::Category(3)];

    fn found(seed: u64, chance: impl Fn(&[f64]) -> f64) -> Vec<Clause> {
        let mut rng = Rng::new(seed);
        let example = |_| {
            let mut values = [64, 2, 0, 64, 3].map(|count| rng.index(count.max(1)) as f64).to_vec();
            values[2] = rng.unit();
            Example { is_hit: rng.chance(chance(&values)), values }
        };
        best_rule(&COLUMNS, &Vec::from_iter((0..3000).map(example)), 6.0)
    }

    #[test]
    fn a_planted_rule_is_found_among_chance_hits() {
        let planted: [&[Clause]; 4] = [
            &[Clause::Above(0, 41.0), Clause::Is(1, 1.0)],
            &[Clause::Above(2, 0.4), Clause::AtMost(2, 0.5)],
            &[Clause::Exceeds(3, 0)],
            &[Clause::AtMost(0, 20.0), Clause::Is(1, 0.0), Clause::IsNot(4, 2.0)],
        ];
        for rule in planted {
            assert_eq!(found(1, |row| if meets(rule, row) { 0.9 } else { 0.005 }), rule);
        }
    }

    #[test]
    fn chance_alone_gives_no_rule() {
        assert_eq!((0..5).filter(|&seed| !found(seed, |_| 0.1).is_empty()).count(), 0);
    }

    #[test]
    fn the_roundest_number_has_the_fewest_digits() {
        let cases = [(0.68, 0.73), (41.0, 42.0), (-0.2, 0.1), (0.123, 0.126)];
        assert_eq!(cases.map(|(low, high)| roundest(low, high))[..3], [0.7, 41.0, 0.0]);
        assert!([0.124, 0.125].contains(&roundest(0.123, 0.126)));
    }
}
