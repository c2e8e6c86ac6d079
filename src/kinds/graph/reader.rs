//! Where graphs come from.

use std::path::Path;
use std::sync::{Arc, Mutex};

use pcgkit_metrics::games::Tags;
use serde_json::Value as Json;

use super::edge_list::{self, ListOptions};
use super::legend::GraphLegend;
use super::raw::RawGraph;
use super::{dot, graphml, node_link};
use crate::io::{BaseFolder, Remarks, digest, limits, paths, settings};
use crate::kinds::files::{Batch, Collection, CorpusOptions, FileContent, FileReader, finish_each};
use crate::kinds::glimpse::Glimpse;
use crate::kinds::legend::ZELDA_GRAPH;
use crate::kinds::read::{Draft, Printed, Reader};
use crate::kinds::replies::{Finisher, ProgramLegends};
use crate::kinds::{documents, downcast, take_draft};
use crate::lock::lock;
use crate::{Artifact, Graph, Result, bail};

pub(super) struct GraphReader;

impl Reader for GraphReader {
    fn word(&self) -> &'static str {
        "graph"
    }

    fn own_extensions(&self) -> &'static [&'static str] {
        &["dot", "gv", "graphml", "edgelist", "edges", "adjlist"]
    }

    fn shared_extensions(&self) -> &'static [&'static str] {
        &["txt", "csv", "tsv", "xml"]
    }

    fn recognises(&self, glimpse: &Glimpse) -> bool {
        if glimpse.is_json() {
            return glimpse
                .json_with(&["\"nodes\"", "\"edges\"", "\"links\""])
                .is_some_and(|first| self.claims_json(first));
        }
        let text = &glimpse.text;
        dot::is_dot(text) || is_graphml(text) || (!glimpse.has_legend() && edge_list::is_edge_list(text))
    }

    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>> {
        let mut files = GraphFiles { base: options.base.clone(), legend: None, is_directed: None, chosen: None };
        options.read_settings(&["legend", "tags", "directed"], |name, value| {
            match name {
                "tags" => files.chosen = Some(value.split('/').map(|name| name.trim().into()).collect()),
                "directed" => files.is_directed = Some(settings::switch(value).ok_or("expected true or false")?),
                _ => {}
            }
            Ok(())
        })?;
        if let Some(choice) = options.legend_choice() {
            files.legend = Some(GraphLegend::load(&choice, &options.base, &mut Remarks::default())?);
        }
        Ok(Box::new(files))
    }

    fn reply_keys(&self) -> &'static [&'static str] {
        &["graph"]
    }

    fn read_json(&self, _key: &str, value: &Json, remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        Ok(Arc::new(node_link::read(value, None, remarks)?))
    }

    fn claims_json(&self, value: &Json) -> bool {
        node_link::graph_in(value).is_some()
    }

    fn claims_printed(&self, output: Printed, _has_legend: bool) -> bool {
        matches!(output, Printed::Text(text) if dot::is_dot(text) || is_graphml(text))
    }

    fn read_printed(&self, output: Printed, remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        let Printed::Text(text) = output else { bail!("it is an image, and no graph") };
        let parse = if is_graphml(text) { graphml::parse } else { dot::parse };
        match <[RawGraph; 1]>::try_from(parse(text, None, remarks)?) {
            Ok([graph]) => Ok(Arc::new(graph)),
            Err(several) => bail!("it holds {} graphs; print one", several.len()),
        }
    }

    fn finisher(
        &self,
        first: Option<&dyn Draft>,
        legends: ProgramLegends,
        remarks: &mut Remarks,
    ) -> Result<Box<dyn Finisher>> {
        let legend = legends.chosen.map(|choice| GraphLegend::load(choice, legends.base, remarks)).transpose()?;
        let finisher = GraphFinisher { legend: legend.unwrap_or_default(), tags: Mutex::default() };
        if let Some(first) = first.and_then(|draft| downcast::<RawGraph>(draft)) {
            finisher.finish(0, Arc::new(first.clone()))?;
        }
        Ok(Box::new(finisher))
    }
}

fn is_graphml(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("<graphml")
}

struct GraphFiles {
    base: BaseFolder,
    legend: Option<GraphLegend>,
    is_directed: Option<bool>,
    /// The attributes that `tags=` names.
    chosen: Option<Vec<String>>,
}

impl FileReader for GraphFiles {
    fn read(&self, file: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        let chosen = self.chosen.as_deref();
        if documents::is_json(file) {
            let is_graph = |value: &Json| node_link::graph_in(value).is_some();
            return documents::read(file, &self.base, remarks, is_graph, |value, remarks| {
                node_link::read(value, chosen, remarks)
            });
        }
        let text = self.base.read_text(file, limits::DOCUMENT_BYTES, remarks)?;
        let graphs = match paths::extension(file).as_str() {
            _ if text.trim().is_empty() => return Ok(FileContent::Empty),
            extension if ["graphml", "xml"].contains(&extension) || is_graphml(&text) => {
                graphml::parse(&text, chosen, remarks)?
            }
            extension if ["dot", "gv"].contains(&extension) || dot::is_dot(&text) => {
                dot::parse(&text, chosen, remarks)?
            }
            extension => {
                // NetworkX starts such a list with three comments, of which the second has the time.
                let is_adjacency =
                    extension == "adjlist" || text.lines().nth(1).is_some_and(|line| line.starts_with("# GMT"));
                vec![edge_list::parse(
                    &text,
                    ListOptions { is_directed: self.is_directed, is_adjacency, chosen },
                    remarks,
                )?]
            }
        };
        Ok(FileContent::of(graphs.into_iter().map(|graph| (None, graph))))
    }

    fn finish(&self, path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        let no_legend = GraphLegend::default();
        let legend = self.legend.as_ref().unwrap_or(&no_legend);
        let first = collection.items.len();
        finish_each(batches, collection, |draft| Ok(Arc::new(legend.apply(take_draft(draft)))))?;
        let has_tag =
            |graph: &Graph, tag: &str| graph.nodes().iter().any(|node| node.tags.iter().any(|own| own == tag));
        let first = collection.items.get(first).and_then(|item| downcast::<Graph>(&*item.content));
        if self.legend.is_none() && first.is_some_and(|graph| has_tag(graph, "s") && has_tag(graph, "t")) {
            collection
                .remarks
                .note(format!("{}: if its letters are the VGLC's, give --legend {ZELDA_GRAPH}", path.display()));
        }
        Ok(())
    }
}

struct GraphFinisher {
    legend: GraphLegend,
    /// Those of the graphs so far.
    tags: Mutex<Tags>,
}

impl Finisher for GraphFinisher {
    fn finish(&self, _seed: u32, draft: Arc<dyn Draft>) -> Result<Arc<dyn Artifact>> {
        let graph = self.legend.apply(take_draft(draft));
        lock(&self.tags).add_graph(&graph);
        Ok(Arc::new(graph))
    }

    fn identity(&self) -> String {
        format!(" legend={}", digest::of_text(&format!("{:?}", self.legend)))
    }

    fn tags(&self) -> Tags {
        lock(&self.tags).clone()
    }
}
