//! A surface in three dimensions, seen from above one corner.

use plotters::chart::{ChartBuilder, ChartContext};
use plotters::coord::CoordTranslate;
use plotters::coord::cartesian::Cartesian3d;
use plotters::coord::ranged3d::ProjectionMatrix;
use plotters::element::{PathElement, Polygon};

use crate::backend::{CANNOT_FAIL, SceneBackend, fill_style, font_style, line_style, to_place, to_units};
use crate::chart::{TICK, label_at};
use crate::{Align, Axis, Figure, Point, Rect, Stroke, TextStyle, theme};

/// The side of the cube that plotters maps the data into. It is fine enough that rounding does not show.
const CUBE: i32 = 1 << 16;
const TICK_STEPS: usize = 5;
/// A finer surface has no white lines between its faces, since they would hide it.
const MOST_LINES: usize = 40;

type Corner = (f64, f64, f64);
type Coordinates = Cartesian3d<Axis, Axis, Axis>;
type Chart<'a> = ChartContext<'a, SceneBackend<'a>, Coordinates>;

/// Heights over a grid of values.
pub struct Surface<'a> {
    /// The axis that runs back to the right.
    pub x: Axis,
    /// The axis that runs back to the left.
    pub y: Axis,
    /// The upright axis.
    pub z: Axis,
    /// The grid's values of x.
    pub xs: &'a [f64],
    /// The grid's values of y.
    pub ys: &'a [f64],
    /// The height over `xs[i]` and `ys[j]`, or NaN for a hole.
    pub height: &'a dyn Fn(usize, usize) -> f64,
}

impl Figure {
    /// Draws a surface from its lowest corner, so that it rises away from the eye and hides little of itself.
    pub fn surface(&mut self, cell: Rect, mut surface: Surface) {
        if surface.falls_along(&|(x, _, _)| surface.x.share(x)) {
            surface.x = surface.x.reversed();
        }
        if surface.falls_along(&|(_, y, _)| surface.y.share(y)) {
            surface.y = surface.y.reversed();
        }
        let area = SceneBackend::new(self).into_area(cell);
        let mut chart = ChartBuilder::on(&area)
            .build_cartesian_3d(surface.x.clone(), surface.y.clone(), surface.z.clone())
            .expect(CANNOT_FAIL);
        chart.set_3d_pixel_range((CUBE, CUBE, CUBE));
        chart.with_projection(|_| projection(cell.inset(70.0, 30.0, 34.0, 34.0)));
        surface.draw_walls(&mut chart);
        surface.draw_faces(&chart);
        let coordinates = chart.as_coord_spec().clone();
        drop(chart);
        drop(area);
        surface.draw_labels(self, &coordinates);
    }
}

/// A parallel projection of the cube onto `room`. Its rows give the place across, the place down and the depth.
fn projection(room: Rect) -> ProjectionMatrix {
    let width = f64::from(to_units(room.width)) / f64::from(CUBE);
    let height = f64::from(to_units(room.height)) / f64::from(CUBE);
    let near_corner_x = f64::from(to_units(room.x + 0.45 * room.width));
    let near_corner_y = f64::from(to_units(room.bottom()));
    ProjectionMatrix::from([
        [0.55 * width, -0.45 * width, 0.0, near_corner_x],
        [-0.2 * height, -0.24 * height, -0.56 * height, near_corner_y],
        // The left edge counts as nearer than the right, so plotters puts the upright axis there.
        [1.1, 1.0, 0.0, 0.0],
        [0.0, 0.0, 0.0, 1.0],
    ])
}

impl Surface<'_> {
    fn corner(&self, i: usize, j: usize) -> Corner {
        (self.xs[i], self.ys[j], (self.height)(i, j))
    }

    /// Whether the heights tend to fall as `share` grows.
    fn falls_along(&self, share: &dyn Fn(Corner) -> f64) -> bool {
        let mut corners = Vec::new();
        for i in 0..self.xs.len() {
            corners.extend((0..self.ys.len()).map(|j| self.corner(i, j)));
        }
        corners.retain(|(_, _, z)| !z.is_nan());
        let middle = corners.iter().map(|&corner| share(corner)).sum::<f64>() / corners.len() as f64;
        corners.iter().map(|&(x, y, z)| (share((x, y, z)) - middle) * z).sum::<f64>() < 0.0
    }

    /// Draws the grid on the floor and the two far walls, the axes, and the labels of the upright one.
    fn draw_walls(&self, chart: &mut Chart) {
        let z_ticks = self.z.ticks(TICK_STEPS);
        let no_label = |_: &f64| String::new();
        let z_label = |value: &f64| label_at(&z_ticks, *value);
        chart
            .configure_axes()
            .axis_panel_style(fill_style(theme::PAPER.faded(0.0)))
            .bold_grid_style(line_style(theme::GRID))
            .max_light_lines(0)
            .tick_size(to_units(TICK))
            .x_labels(TICK_STEPS)
            .y_labels(TICK_STEPS)
            .z_labels(TICK_STEPS)
            .x_formatter(&no_label)
            .y_formatter(&no_label)
            .z_formatter(&z_label)
            .label_style(font_style(theme::SMALL))
            .draw()
            .expect(CANNOT_FAIL);
        // plotters draws these axes one unit thick, which is too thin to see.
        let Self { x, y, z, .. } = self;
        let axes = vec![(x.high, y.low, z.low), (x.low, y.low, z.low), (x.low, y.high, z.low), (x.low, y.high, z.high)];
        chart.plotting_area().draw(&PathElement::new(axes, line_style(theme::AXIS))).expect(CANNOT_FAIL);
    }

    /// Draws each face whose corners are all defined, the furthest first.
    fn draw_faces(&self, chart: &Chart) {
        let mut faces: Vec<[Corner; 4]> = Vec::new();
        for i in 1..self.xs.len() {
            for j in 1..self.ys.len() {
                faces.push([
                    self.corner(i - 1, j - 1),
                    self.corner(i, j - 1),
                    self.corner(i, j),
                    self.corner(i - 1, j),
                ]);
            }
        }
        faces.retain(|face| face.iter().all(|(_, _, z)| !z.is_nan()));
        let depth = |face: &[Corner; 4]| face.iter().map(|corner| chart.as_coord_spec().depth(corner)).sum::<i32>();
        faces.sort_by_key(|face| -depth(face));

        let area = chart.plotting_area();
        for face in faces {
            let colour = theme::magnitude(face.iter().map(|&(_, _, z)| self.z.share(z)).sum::<f64>() / 4.0);
            let edge_colour = if self.xs.len() > MOST_LINES { colour } else { theme::PAPER.faded(0.6) };
            let edge = [&face[..], &face[..1]].concat();
            area.draw(&Polygon::new(face, fill_style(colour))).expect(CANNOT_FAIL);
            area.draw(&PathElement::new(edge, line_style(Stroke::new(edge_colour, 0.5)))).expect(CANNOT_FAIL);
        }
    }

    /// Writes the axes' names, for which plotters has no place in three dimensions, and the labels along the floor,
    /// which it would write over each other at the near corner.
    fn draw_labels(&self, figure: &mut Figure, coordinates: &Coordinates) {
        let Self { x, y, z, .. } = self;
        let mut write = |text: &str, at: Corner, (right, down): Point, style: TextStyle| {
            let (x, y) = to_place(coordinates.translate(&at));
            figure.text(style.fitted(text, 130.0), (x + right, y + down), style);
        };
        for tick in x.ticks(TICK_STEPS) {
            write(&tick.label, (tick.value, y.low, z.low), (8.0, 10.0), theme::SMALL.aligned(Align::Left));
        }
        for tick in y.ticks(TICK_STEPS) {
            write(&tick.label, (x.low, tick.value, z.low), (-8.0, 13.0), theme::SMALL.aligned(Align::Right));
        }
        write(&x.label, (x.value(0.55), y.low, z.low), (38.0, 35.0), theme::LABEL);
        write(&y.label, (x.low, y.value(0.55), z.low), (-40.0, 38.0), theme::LABEL);
        write(&z.label, (x.low, y.high, z.value(0.5)), (-54.0, 0.0), theme::LABEL.turned(90.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Item;

    #[test]
    fn a_falling_surface_is_turned_to_rise_and_has_a_hole_where_it_is_undefined() {
        let axis = || Axis::new("", 0.0, 2.0);
        let height = |i: usize, j: usize| if (i, j) == (0, 2) { f64::NAN } else { 2.0 - i as f64 };
        let surface =
            Surface { x: axis(), y: axis(), z: axis(), xs: &[0.0, 2.0], ys: &[0.0, 1.0, 2.0], height: &height };
        let mut figure = Figure::new(304.0, 164.0);
        // This leaves the cube a room of 200 by 100 points, whose near corner lies at (160, 130).
        figure.surface(Rect::new(0.0, 0.0, 304.0, 164.0), surface);

        let faces: Vec<&Item> = figure.items.iter().filter(|item| matches!(item, Item::Fill(..))).collect();
        let [Item::Fill(face, _)] = faces[..] else { panic!("{faces:?}") };
        // Without its high corner the surface falls along y too, so both axes are reversed.
        let expected = [(180.0, 30.0), (70.0, 78.0), (115.0, 90.0), (225.0, 42.0)];
        for (corner, expected) in face.pieces[0].iter().zip(expected) {
            assert!((corner.0 - expected.0).hypot(corner.1 - expected.1) < 0.1, "{face:?}");
        }
    }
}
