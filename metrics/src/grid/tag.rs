//! How much of a level has a tag.

use pcgkit::grid::BitGrid;
use pcgkit::{Legend, Metric, MetricSpec, Result, Shared, Subject, TileGrid, bail_about, suggest};

/// The metrics `tag:NAME`.
#[derive(Debug, Clone)]
pub struct TagShare {
    tag: String,
}

impl TagShare {
    /// The tag whose share it is.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The metric of this name, if that is `tag:` and a tag.
    pub fn named(name: &str) -> Option<Self> {
        name.strip_prefix("tag:").filter(|tag| !tag.is_empty()).map(|tag| Self { tag: tag.into() })
    }
}

impl Metric for TagShare {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let definition = format!("Share of tiles that have the tag `{}`.", self.tag);
        MetricSpec::new(format!("tag:{}", self.tag), definition).between(0.0, 1.0).on_request()
    }

    /// A tag that the legend lacks is an error in a level without entities, since a slip of the keys would measure 0.
    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        let tags = || grid.legend().iter().flat_map(|(_, tags)| tags).map(String::as_str).chain([Legend::SOLID]);
        let tag = match tags().find(|tag| tag.eq_ignore_ascii_case(&self.tag)) {
            Some(tag) => tag,
            None if !grid.entities().is_empty() => &self.tag.to_lowercase(),
            None => {
                let known: std::collections::BTreeSet<&str> = tags().collect();
                let hint = suggest::hint(&self.tag, known);
                bail_about!(Subject::Metric(self.spec().name), "the legend has no tag `{}`{hint}", self.tag)
            }
        };
        let floors = grid.floors_tagged(tag);
        Ok(crate::share(floors.iter().map(BitGrid::count_ones).sum(), floors.iter().map(BitGrid::area).sum()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_known_tag_gives_its_share_and_an_unknown_one_an_error() {
        let legend = Legend::default().with('E', &["enemy"]).with('k', &["enemy"]).with('o', &["coin"]);
        let grid = TileGrid::from_tiles(4, "E--k----".chars().map(Into::into).collect(), legend.into()).unwrap();
        let share = |name| TagShare::named(name).unwrap().measure(&grid, &mut Shared::default());
        assert_eq!([share("tag:Enemy"), share("tag:coin")], [Ok(Some(0.25)), Ok(Some(0.0))]);
        let error = share("tag:enemi").unwrap_err();
        assert!(error.to_string().ends_with("did you mean `enemy`?"));
        assert_eq!(error.subjects(), [Subject::Metric("tag:enemi".into())]);
    }
}
