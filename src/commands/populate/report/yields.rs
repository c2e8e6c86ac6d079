//! The thesis's Figure 3.1, for a design: what each district yields against the map that it depends on.

use pcgkit_plot::{Axis, Figure, Page, Plot, theme};
use pcgkit_world::{Curve, Design, Function, Maps};

use super::Populated;

const POINTS: usize = 240;

/// A product whose yield depends on the ground.
pub(super) struct YieldCurve<'a> {
    district: &'a str,
    resource: &'a str,
    full_yield: f64,
    curve: &'a Curve,
}

pub(super) fn curves(design: &Design) -> Vec<YieldCurve<'_>> {
    let mut curves = Vec::new();
    for district in &design.districts {
        for product in &district.products {
            if let Some(curve) = &product.curve {
                let resource = &design.resources[product.resource];
                curves.push(YieldCurve { district: &district.name, resource, full_yield: product.multiplier, curve });
            }
        }
    }
    curves
}

pub(super) fn draw(page: Page, populated: &Populated) -> Figure {
    let design = populated.world.design();
    let curves = curves(design);
    let columns = page.columns(if curves.len() <= 4 && curves.len() != 3 { 2 } else { 3 }, 280.0);
    let mut figure = page.figure(350.0 * columns as f64);
    figure.heading(&format!("What the districts of {} yield", populated.title), "");
    let cells = figure.add_cells(curves.len(), columns, 220.0);
    for (index, YieldCurve { district, resource, full_yield, curve }) in curves.into_iter().enumerate() {
        let map = match design.layers[curve.layer].name.as_str() {
            name if Maps::MEASURES.contains(&name) => name.into(),
            name => format!("distance to {name}"),
        };
        let low = curve.min.min(0.0);
        let high = curve.max + 0.2 * (curve.max - curve.min);
        let yields = Axis::covering(resource, [0.0, full_yield]);
        let mut plot = Plot::new(&mut figure, cells[index], Axis::new(map, low, high), yields);
        let values = (0..=POINTS).map(|step| low + (high - low) * step as f64 / POINTS as f64);
        plot.line(values.map(|value| (value, full_yield * curve.at(value))), theme::line(theme::BLUE));
        let function = match curve.function {
            Function::DistanceOpen => "distance_open",
            Function::DistanceClose => "distance_close",
            Function::Balance => "balance",
        };
        plot.title(district, function);
    }
    figure
}
