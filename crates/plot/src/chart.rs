//! The frame of a plot. plotters divides its cell into areas, and draws the grid, the axes, their ticks and labels.

use plotters::chart::{ChartBuilder, ChartContext};
use plotters::coord::Shift;
use plotters::coord::cartesian::Cartesian2d;
use plotters::drawing::DrawingArea;

use crate::backend::{self, CANNOT_FAIL, SceneBackend, font_style, line_style, to_points, to_units};
use crate::{Align, Axis, Figure, Rect, Tick, theme};

/// The length of a tick. plotters sets a label twice as far from its axis.
pub(crate) const TICK: f64 = 4.0;
/// The height of level tick labels and the name under them.
const BOTTOM_LABELS: f64 = 38.0;
/// Degrees by which names are turned that are too long to lie level.
const SLANT: f64 = 40.0;

pub(crate) type Coordinates = Cartesian2d<Axis, Axis>;
pub(crate) type Chart<'a> = ChartContext<'a, SceneBackend<'a>, Coordinates>;

/// The room that a chart takes, and how much of it the labels get.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Layout {
    outer: Rect,
    left_labels: f64,
    right_labels: f64,
    bottom_labels: f64,
}

impl Layout {
    /// Fills `cell`, and leaves a margin for a title at its top.
    pub(crate) fn filling(cell: Rect, x: &Axis, y: &Axis) -> Self {
        const TOP: f64 = 26.0;
        const RIGHT: f64 = 20.0;
        const BOTTOM: f64 = 8.0;
        let widest = widest(&y.ticks(y_steps(cell.height - TOP - BOTTOM_LABELS - BOTTOM)));
        let name_room = if y.label.is_empty() { 20.0 } else { 42.0 };
        // The least width lines up the plots of one column.
        let left = (widest + name_room).max(68.0);
        let left_labels = left_labels(widest);
        let bottom_labels = bottom_labels(x, cell.width - left - RIGHT);
        Self {
            outer: cell.inset(left - left_labels, TOP, RIGHT, BOTTOM),
            left_labels,
            right_labels: 0.0,
            bottom_labels,
        }
    }

    /// Gives the data exactly `area`, with labels to its left and under it.
    pub(crate) fn around(area: Rect, x: &Axis, y: &Axis) -> Self {
        let left_labels = left_labels(widest(&y.ticks(y_steps(area.height))));
        let bottom_labels = bottom_labels(x, area.width);
        Self {
            outer: area.inset(-left_labels, 0.0, 0.0, -bottom_labels),
            left_labels,
            right_labels: 0.0,
            bottom_labels,
        }
    }

    /// Gives the data exactly `area`, with labels only in this width to its right.
    pub(crate) fn labelled_on_the_right(area: Rect, right_labels: f64) -> Self {
        Self { outer: area.inset(0.0, 0.0, -right_labels, 0.0), left_labels: 0.0, right_labels, bottom_labels: 0.0 }
    }

    pub(crate) fn chart<'a>(&self, figure: &'a mut Figure, x: &Axis, y: &Axis) -> Chart<'a> {
        // plotters ends each axis on the last unit of its area, so the area gets one more.
        let outer = self.outer.inset(0.0, 0.0, -to_points(1), -to_points(1));
        let area: DrawingArea<SceneBackend, Shift> = SceneBackend::new(figure).into_area(outer);
        ChartBuilder::on(&area)
            .y_label_area_size(to_units(self.left_labels))
            .right_y_label_area_size(to_units(self.right_labels))
            .x_label_area_size(to_units(self.bottom_labels))
            .build_cartesian_2d(x.clone(), y.clone())
            .expect(CANNOT_FAIL)
    }
}

/// The part of the figure that plotters has left for the data.
pub(crate) fn data_area(chart: &Chart) -> Rect {
    backend::rect_of(&chart.plotting_area().strip_coord_spec()).inset(0.0, 0.0, to_points(1), to_points(1))
}

/// Draws a faint level line at each tick of the vertical axis.
pub(crate) fn draw_grid(chart: &mut Chart) {
    let y_steps = y_steps(data_area(chart).height);
    chart
        .configure_mesh()
        .disable_axes()
        .disable_x_mesh()
        .max_light_lines(0)
        .y_labels(y_steps)
        .bold_line_style(line_style(theme::GRID))
        .draw()
        .expect(CANNOT_FAIL);
}

/// Draws both axes with their ticks, labels and names.
pub(crate) fn draw_axes(figure: &mut Figure, layout: &Layout, x: &Axis, y: &Axis) {
    let mut chart = layout.chart(figure, x, y);
    let area = data_area(&chart);
    let x_steps = x_steps(x, area.width);
    let y_steps = y_steps(area.height);
    let x_ticks = x.ticks(x_steps);
    let y_ticks = y.ticks(y_steps);
    let is_slanted = is_slanted(x, area.width);
    let x_label = |value: &f64| if x.numbered && !is_slanted { label_at(&x_ticks, *value) } else { String::new() };
    let y_label = |value: &f64| if y.numbered { label_at(&y_ticks, *value) } else { String::new() };
    chart
        .configure_mesh()
        .disable_mesh()
        .max_light_lines(0)
        .axis_style(line_style(theme::AXIS))
        .set_all_tick_mark_size(to_units(TICK))
        .x_labels(x_steps)
        .y_labels(y_steps)
        .x_label_formatter(&x_label)
        .y_label_formatter(&y_label)
        .label_style(font_style(theme::SMALL))
        .x_desc(theme::LABEL.fitted(&x.label, area.width + 20.0))
        .y_desc(theme::LABEL.fitted(&y.label, area.height + 40.0))
        .axis_desc_style(font_style(theme::LABEL))
        .draw()
        .expect(CANNOT_FAIL);
    drop(chart);

    // plotters turns text only by right angles.
    if is_slanted {
        let style = theme::SMALL.aligned(Align::Right).turned(SLANT);
        for tick in &x_ticks {
            let place = (area.x + x.share(tick.value) * area.width, area.bottom() + 13.0);
            figure.text(style.fitted(&tick.label, theme::LONGEST_NAME), place, style);
        }
    }
}

/// The label of the tick at `value`, cut short if it is very long.
pub(crate) fn label_at(ticks: &[Tick], value: f64) -> String {
    let tick = ticks.iter().find(|tick| tick.value == value);
    tick.map(|tick| theme::SMALL.fitted(&tick.label, theme::LONGEST_NAME)).unwrap_or_default()
}

/// The width of the widest label.
pub(crate) fn widest(ticks: &[Tick]) -> f64 {
    theme::widest_name(ticks.iter().map(|tick| &tick.label))
}

/// The width of the vertical axis's tick labels and the name beside them.
fn left_labels(widest: f64) -> f64 {
    widest.max(26.0) + 27.0
}

fn bottom_labels(x: &Axis, length: f64) -> f64 {
    if is_slanted(x, length) { BOTTOM_LABELS + theme::slanted_height(widest(&x.ticks(2))) } else { BOTTOM_LABELS }
}

fn y_steps(length: f64) -> usize {
    ((length / 28.0) as usize).clamp(2, 8)
}

/// As many steps as leave room for the labels.
fn x_steps(axis: &Axis, length: f64) -> usize {
    let has_room = |steps: &usize| {
        let ticks = axis.ticks(*steps);
        let gap = |pair: &[Tick]| (axis.share(pair[1].value) - axis.share(pair[0].value)).abs() * length;
        ticks.windows(2).all(|pair| gap(pair) >= widest(pair) + 14.0)
    };
    (3..=11).rev().find(has_room).unwrap_or(2)
}

/// Whether the names along the horizontal axis are too long to lie level.
fn is_slanted(axis: &Axis, length: f64) -> bool {
    let ticks = axis.ticks(2);
    axis.is_names() && axis.numbered && widest(&ticks) + 6.0 > length / ticks.len() as f64
}
