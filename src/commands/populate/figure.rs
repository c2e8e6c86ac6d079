//! The map of a world: territories, relations, and each settlement as a pie of its districts.

use pcgkit_core::words::count;
use pcgkit_plot::{Align, Axis, Colour, Figure, Page, Path, Plot, Point, Rect, Stroke, Swatch, TextStyle, theme};
use pcgkit_world::{Attitude, Design, Settlement, SocialType, World};

use super::report::Populated;
use crate::Picture;
pub(crate) use crate::kinds::population::district_colour;

const SIDE: f64 = 640.0;
const MOST_LABELLED: usize = 120;
const TERRITORY: Colour = Colour::hex(0x5b2c83);
const BORDER: Stroke = Stroke::new(TERRITORY.faded(0.8), 1.0);
const PINNED_OR_LOCKED: Stroke = Stroke::new(theme::INK, 1.2);

/// The hue shows the attitude. Shade and dashes tell apart the kinds of one attitude.
fn relation_stroke(design: &Design, kind: usize) -> Stroke {
    let attitude = |kind: usize| design.relations[kind].effect.unwrap_or(Attitude::Neutral);
    let rank = (0..kind).filter(|&earlier| attitude(earlier) == attitude(kind)).count();
    let shades = match attitude(kind) {
        Attitude::Negative => [theme::VERMILION, Colour::hex(0x8b1a1a)],
        Attitude::Neutral => [Colour::hex(0x4d4d4d), theme::BLUE],
        Attitude::Positive => [Colour::hex(0x007a58), Colour::hex(0x003d2c)],
    };
    let stroke = Stroke::new(shades[rank.div_ceil(2) % 2], if attitude(kind) == Attitude::Neutral { 0.8 } else { 1.3 });
    if rank % 2 == 1 { stroke.dashed() } else { stroke }
}

pub(crate) fn draw(page: Page, all: &Populated) -> Figure {
    let world = &all.world;
    let extent = world.maps().extent();
    let settlements = world.settlements();
    let mut figure = page.figure(SIDE + 90.0);
    let counts = [count(settlements.len(), "settlement"), count(all.society.len(), "character")];
    let remark = format!("{}; an arrow runs from the holder of a relation to its target", counts.join(", "));
    figure.heading(&format!("{} at generation {}", all.title, world.generation()), &remark);

    let scale = (figure.width - 90.0) / extent.x.max(extent.y);
    let strip = figure.grow(extent.y * scale + 56.0);
    let area = Rect::new(68.0, strip.y + 8.0, extent.x * scale, extent.y * scale);
    figure.image(ground(world), area);
    let plot = Plot::within(&mut figure, area, Axis::new("x", 0.0, extent.x), Axis::new("y", 0.0, extent.y).reversed());
    let place = |settlement: &Settlement| {
        plot.place((settlement.plan.position.x.clamp(0.0, extent.x), settlement.plan.position.y.clamp(0.0, extent.y)))
    };
    let places: Vec<Point> = settlements.iter().map(place).collect();
    let is_master = |index: &usize| world.prototype_of(*index).social_type == SocialType::Master;
    let masters: Vec<usize> = (0..places.len()).filter(is_master).collect();
    for &master in &masters {
        let border = Path::circle(places[master], world.prototype_of(master).territory * scale);
        plot.figure.fill(border.clone(), TERRITORY.faded(0.07_f64.min(0.5 / masters.len() as f64)));
        plot.figure.stroke(border, BORDER);
    }
    drop(plot);

    let size = (50.0 / (places.len() as f64).sqrt()).clamp(2.0, 7.5);
    let radius = |index: usize| if is_master(&index) { 1.5 * size } else { size };
    let mut relations: Vec<_> = world.relations().collect();
    relations.sort_by_key(|&(_, relation)| world.attitude_of(relation) != Attitude::Neutral);
    for &(holder, relation) in &relations {
        let stroke = relation_stroke(world.design(), relation.kind);
        let stroke = Stroke { width: stroke.width * (size / 7.5).max(0.4), ..stroke };
        arrow(&mut figure, places[holder], places[relation.target], radius(relation.target), stroke);
    }
    for (index, &place) in places.iter().enumerate() {
        pie(&mut figure, &settlements[index], place, radius(index));
    }
    if places.len() <= MOST_LABELLED {
        for (index, &place) in places.iter().enumerate() {
            label(&mut figure, &settlements[index].id.to_string(), place, radius(index), area);
        }
    }
    keys(&mut figure, world, !masters.is_empty());
    figure.grow(6.0);
    figure
}

fn keys(figure: &mut Figure, world: &World, has_territories: bool) {
    let design = world.design();
    let districts = design.districts.iter().enumerate();
    figure.key(districts.map(|(index, district)| (Swatch::Dot(district_colour(index)), &district.name)));

    let mut entries = Vec::new();
    for (index, kind) in design.relations.iter().enumerate() {
        entries.push((Swatch::Line(relation_stroke(design, index)), kind.name.as_str()));
    }
    if has_territories {
        entries.push((Swatch::Line(BORDER), "territory"));
    }
    for (feature, colour) in world.maps().landmarks(design) {
        entries.push((Swatch::Area(colour.into()), feature.name.as_str()));
    }
    figure.key(entries);

    if world.settlements().iter().any(|settlement| settlement.pinned || settlement.locked) {
        let y = figure.grow(20.0).centre().1;
        figure.stroke(Rect::new(18.0, y - 6.0, 12.0, 12.0), PINNED_OR_LOCKED);
        figure.text("pinned or locked", (40.0, y), theme::SMALL.aligned(Align::Left));
    }
}

/// The land, paled so that marks stand out. Landmarks keep their colours.
pub(crate) fn ground(world: &World) -> Picture {
    let picture = world.maps().picture();
    let landmarks: Vec<_> = world.maps().landmarks(world.design()).collect();
    Picture::from_fn(picture.width(), picture.height(), |x, y| {
        let cell = y * picture.width() + x;
        let landmark = landmarks.iter().find(|(feature, _)| feature.cells[cell]).map(|&(_, colour)| colour);
        landmark.unwrap_or_else(|| picture.pixels()[cell].map(|part| 140 + (f64::from(part) * 0.45) as u8))
    })
}

/// Runs a little to the right of the straight line, so that a relation does not hide its reverse.
fn arrow(figure: &mut Figure, from: Point, to: Point, clearance: f64, stroke: Stroke) {
    let length = (to.0 - from.0).hypot(to.1 - from.1);
    if length <= clearance {
        return;
    }
    let (dx, dy) = ((to.0 - from.0) / length, (to.1 - from.1) / length);
    let at =
        |along: f64, aside: f64| (from.0 + along * dx - (aside + 1.2) * dy, from.1 + along * dy + (aside + 1.2) * dx);
    let tip = length - clearance - 1.0;
    let head = 0.3 * clearance.min(7.5) + 3.5 * stroke.width;
    figure.segment(at(0.0, 0.0), at(tip - head, 0.0), stroke);
    figure.fill(Path::polygon([at(tip, 0.0), at(tip - head, 0.4 * head), at(tip - head, -0.4 * head)]), stroke.colour);
}

fn pie(figure: &mut Figure, settlement: &Settlement, centre: Point, radius: f64) {
    let share = 1.0 / settlement.plan.districts.len() as f64;
    for (slice, district) in settlement.plan.districts.iter().enumerate() {
        let sector = Path::sector(centre, radius, slice as f64 * share, (slice + 1) as f64 * share);
        figure.fill(sector, district_colour(district));
    }
    figure.stroke(Path::circle(centre, radius), Stroke::new(theme::INK, 0.12 * radius.min(7.5)));
    if settlement.pinned || settlement.locked {
        let half = radius + 2.0;
        figure.stroke(Rect::new(centre.0 - half, centre.1 - half, 2.0 * half, 2.0 * half), PINNED_OR_LOCKED);
    }
}

/// Writes the id above the mark, or below it at the top edge.
fn label(figure: &mut Figure, id: &str, (x, y): Point, radius: f64, area: Rect) {
    let style = figure.page.legible(TextStyle { size: 9.5, bold: true, ..theme::SMALL });
    let half = style.width(id) / 2.0 + 1.0;
    let rise = radius + 7.5;
    let y = if y - rise - 5.0 < area.y { y + rise } else { y - rise };
    figure.fill(Rect::new(x - half, y - 5.0, 2.0 * half, 10.0), theme::PAPER.faded(0.75));
    figure.text(id, (x, y), style);
}
