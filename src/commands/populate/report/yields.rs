//! The thesis's Figure 3.1, for a design: what each district yields against the map that it depends on.

use pcgkit_plot::{Axis, Figure, Plot, theme};
use pcgkit_world::{Curve, Design, Function, Maps};

use super::Populated;

const POINTS: usize = 240;

/// Each product that depends on the ground: its district's place, its resource, its full yield and its curve.
pub(super) fn curves(design: &Design) -> Vec<(usize, &str, f64, &Curve)> {
    let districts = design.districts.iter().enumerate();
    let products = districts.flat_map(|(place, district)| district.products.iter().map(move |one| (place, one)));
    products
        .filter_map(|(place, one)| Some((place, &*design.resources[one.resource], one.multiplier, one.curve.as_ref()?)))
        .collect()
}

pub(super) fn draw(all: &Populated) -> Figure {
    let design = all.world.design();
    let curves = curves(design);
    let columns = if curves.len() <= 4 && curves.len() != 3 { 2 } else { 3 };
    let mut figure = Figure::new(350.0 * columns as f64, 0.0);
    figure.heading(&format!("What the districts of {} yield", all.title), "");
    let cells = figure.add_cells(curves.len(), columns, 220.0);
    for (index, (district, resource, multiplier, curve)) in curves.into_iter().enumerate() {
        let map = match design.layers[curve.layer].name.as_str() {
            name if Maps::MEASURES.contains(&name) => name.into(),
            name => format!("distance to {name}"),
        };
        let (low, high) = (curve.min.min(0.0), curve.max + 0.2 * (curve.max - curve.min));
        let yields = Axis::covering(resource, [0.0, multiplier]);
        let mut plot = Plot::new(&mut figure, cells[index], Axis::new(map, low, high), yields);
        let values = (0..=POINTS).map(|step| low + (high - low) * step as f64 / POINTS as f64);
        plot.line(values.map(|value| (value, multiplier * curve.at(value))), theme::line(theme::BLUE));
        let function = match curve.function {
            Function::DistanceOpen => "open distance",
            Function::DistanceClose => "close distance",
            Function::Balance => "balance",
        };
        plot.title(&design.districts[district].name, function);
    }
    figure
}
