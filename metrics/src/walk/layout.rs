//! A level as searches see it: the roles of all its tiles in one list, and the moves between them.
//!
//! The floors lie one below the other, with solid cells around each. So a neighbour is always a fixed number of cells
//! away, and no move needs a test for the edge.

use pcgkit::{Place, TileGrid};

use super::Movement;
use super::movement::Moves;
use super::roles::{self, BLOCKED, FORCED, LINK, NAMED, PLAYER, Roles, SOLID, START, TileRoles};

/// A place in the list. Cells are in reading order, floor by floor.
pub type Cell = usize;

/// The distance of a cell that no walk gets to.
pub const UNREACHED: u32 = u32::MAX;

#[derive(Clone)]
pub struct Layout {
    roles: Vec<Roles>,
    /// Cells from one row to the next.
    pub stride: usize,
    /// The first row of each floor but the lowest, which starts in row 1.
    upper_tops: Vec<usize>,
    moves: Moves,
    /// Each link's two ends, in order.
    links: Vec<[Cell; 2]>,
    /// Every role that some tile has.
    present: Roles,
    /// The roles that an entity brings to a cell which has them already, such as a second key.
    repeats: Vec<(Cell, Roles)>,
    /// Each `key.NAME` and `lock.NAME`.
    pub named: Vec<(Cell, String)>,
    /// What verdicts call each cell of a graph's one row. A level of tiles has none.
    pub names: Vec<String>,
}

impl Layout {
    pub fn new(level: &TileGrid, movement: &Movement) -> Self {
        Self::of_floors(level, movement, level.floor_count())
    }

    /// For a game that knows nothing of floors.
    pub fn of_first_floor(level: &TileGrid, movement: &Movement) -> Self {
        Self::of_floors(level, movement, 1)
    }

    fn of_floors(level: &TileGrid, movement: &Movement, count: usize) -> Self {
        let floors = level.floors().take(count);
        let stride = floors.clone().map(TileGrid::width).max().unwrap_or(0) + 1;
        let rows = 1 + floors.clone().map(|floor| floor.height() + 1).sum::<usize>();
        let mut layout = Self::solid(stride, rows, movement.moves);
        let tile_roles = TileRoles::of(level.legend(), &movement.blocked);
        let mut top = 1;
        for floor in floors {
            if top > 1 {
                layout.upper_tops.push(top);
            }
            layout.add_floor(floor, top, &tile_roles);
            top += floor.height() + 1;
        }
        layout.add_entities(level, movement);
        layout
    }

    fn solid(stride: usize, rows: usize, moves: Moves) -> Self {
        Self {
            roles: vec![SOLID; rows * stride + 1],
            stride,
            upper_tops: Vec::new(),
            moves,
            links: Vec::new(),
            present: 0,
            repeats: Vec::new(),
            named: Vec::new(),
            names: Vec::new(),
        }
    }

    /// One row of cells with these tags. `links` name cells by their places in the row.
    pub(super) fn of_places(tags: &[Vec<&String>], links: &[[usize; 2]], blocked: &[String]) -> Self {
        let mut layout = Self::solid(tags.len() + 1, 3, Moves::Four);
        for (place, tags) in tags.iter().enumerate() {
            let cell = layout.cell_in_row(place);
            layout.roles[cell] = 0;
            for tag in tags.iter().map(|&tag| std::slice::from_ref(tag)) {
                let roles = roles::of_tags(tag, blocked);
                if layout.is(cell, roles) {
                    layout.repeats.push((cell, roles));
                }
                layout.add_roles(cell, roles);
                add_named(&mut layout.named, cell, tag);
            }
        }
        for link in links {
            let cells = link.map(|place| layout.cell_in_row(place));
            layout.add_roles(cells[0], LINK);
            layout.links.push(cells);
        }
        layout.links.sort_unstable();
        layout.links.dedup();
        layout
    }

    pub(super) fn add_roles(&mut self, cell: Cell, roles: Roles) {
        self.roles[cell] |= roles;
        self.present |= roles;
    }

    /// The cell at this place of the first row.
    pub fn cell_in_row(&self, place: usize) -> Cell {
        self.cell(Place::new(place, 0))
    }

    /// What a verdict calls the cell.
    pub fn name(&self, cell: Cell) -> String {
        let place = self.place(cell);
        self.names.get(place.x).cloned().unwrap_or_else(|| place.to_string())
    }

    fn add_floor(&mut self, floor: &TileGrid, top: usize, tile_roles: &TileRoles) {
        for y in 0..floor.height() {
            let first = (top + y) * self.stride + 1;
            for (x, roles) in self.roles[first..][..floor.width()].iter_mut().enumerate() {
                let tile = floor.tile(x, y);
                *roles = tile_roles.get(tile);
                self.present |= *roles;
                if *roles & NAMED != 0 {
                    add_named(&mut self.named, first + x, floor.legend().tags(tile).unwrap_or_default());
                }
            }
        }
    }

    fn add_entities(&mut self, level: &TileGrid, movement: &Movement) {
        let floors = 1 + self.upper_tops.len();
        for entity in level.entities().iter().filter(|entity| entity.place.floor < floors) {
            let cell = self.cell(entity.place);
            let mut roles = roles::of_tags(&entity.tags, &movement.blocked);
            if let Some(to) = entity.to.filter(|to| to.floor < floors) {
                roles |= LINK;
                self.links.push([cell, self.cell(to)]);
            }
            if self.is(cell, SOLID) {
                roles &= !BLOCKED;
            }
            if self.is(cell, roles) {
                self.repeats.push((cell, roles & self.roles[cell]));
            }
            self.roles[cell] |= roles;
            self.present |= roles;
            add_named(&mut self.named, cell, &entity.tags);
        }
        self.links.sort_unstable();
        self.links.dedup();
    }

    /// As if the option `blocked` had not been given.
    pub fn without_blocking(&self) -> Self {
        let mut layout = self.clone();
        for roles in layout.roles.iter_mut().filter(|roles| **roles & BLOCKED != 0) {
            *roles &= !SOLID;
        }
        layout
    }

    /// The number of cells, with those around the floors.
    #[inline]
    pub fn len(&self) -> usize {
        self.roles.len()
    }

    #[inline]
    pub fn roles(&self, cell: Cell) -> Roles {
        self.roles[cell]
    }

    /// Whether the cell has any of `roles`.
    #[inline]
    pub fn is(&self, cell: Cell, roles: Roles) -> bool {
        self.roles[cell] & roles != 0
    }

    /// Whether any tile has any of `roles`.
    #[inline]
    pub fn has(&self, roles: Roles) -> bool {
        self.present & roles != 0
    }

    /// How many things with this role lie on the cell.
    pub fn count_at(&self, cell: Cell, role: Roles) -> usize {
        let repeats = self.repeats.iter().filter(|&&(at, roles)| at == cell && roles & role != 0);
        usize::from(self.is(cell, role)) + repeats.count()
    }

    /// The cells that have any of `roles`.
    pub fn cells_with(&self, roles: Roles) -> impl Iterator<Item = Cell> + '_ {
        let end = if self.has(roles) { self.len() } else { 0 };
        (0..end).filter(move |&cell| self.is(cell, roles))
    }

    pub fn open_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.len()).filter(|&cell| !self.is(cell, SOLID))
    }

    /// Where the player begins.
    pub fn start(&self) -> Option<Cell> {
        self.cells_with(START).next().or_else(|| self.cells_with(PLAYER).next())
    }

    pub fn cell(&self, place: Place) -> Cell {
        let top = if place.floor == 0 { 1 } else { self.upper_tops[place.floor - 1] };
        (top + place.y) * self.stride + place.x + 1
    }

    /// The cell must be a tile of a floor.
    pub fn place(&self, cell: Cell) -> Place {
        let row = cell / self.stride;
        let floor = self.upper_tops.partition_point(|&top| top <= row);
        let top = if floor == 0 { 1 } else { self.upper_tops[floor - 1] };
        Place { floor, y: row - top, x: cell % self.stride - 1 }
    }

    pub fn places(&self, cells: impl IntoIterator<Item = Cell>) -> Vec<Place> {
        cells.into_iter().map(|cell| self.place(cell)).collect()
    }

    /// Whether the cell's links are the only moves from it.
    #[inline]
    pub fn is_forced(&self, cell: Cell) -> bool {
        self.is(cell, FORCED)
    }

    /// Shows `visit` every open cell that one move leads to.
    #[inline(always)]
    pub fn for_each_move(&self, from: Cell, mut visit: impl FnMut(Cell)) {
        if !self.is_forced(from) {
            self.for_each_neighbour(from, &mut visit);
        }
        self.for_each_link(from, visit);
    }

    /// Shows `visit` every open cell that one step leads to.
    #[inline(always)]
    pub fn for_each_neighbour(&self, from: Cell, mut visit: impl FnMut(Cell)) {
        self.for_each_near(from, |to| {
            if !self.is(to, SOLID) {
                visit(to);
            }
        });
    }

    /// The same, and the solid cells at its four sides too. A search is faster if it skips those without a branch.
    #[inline(always)]
    pub fn for_each_near(&self, from: Cell, mut visit: impl FnMut(Cell)) {
        let above = from - self.stride;
        let below = from + self.stride;
        for to in [above, from - 1, from + 1, below] {
            visit(to);
        }
        if self.moves == Moves::Four {
            return;
        }
        for (row, side) in [(above, from - 1), (above, from + 1), (below, from - 1), (below, from + 1)] {
            let to = row + side - from;
            let cuts_corner = self.is(row, SOLID) || self.is(side, SOLID);
            if !self.is(to, SOLID) && (self.moves == Moves::Eight || !cuts_corner) {
                visit(to);
            }
        }
    }

    /// Shows `visit` every open cell that a link leads to.
    #[inline(always)]
    pub fn for_each_link(&self, from: Cell, mut visit: impl FnMut(Cell)) {
        if !self.is(from, LINK) {
            return;
        }
        let first = self.links.partition_point(|&[start, _]| start < from);
        for &[_, to] in self.links[first..].iter().take_while(|&&[start, _]| start == from) {
            if !self.is(to, SOLID) {
                visit(to);
            }
        }
    }

    /// Each link between open cells.
    pub fn links(&self) -> impl Iterator<Item = [Cell; 2]> + '_ {
        self.links.iter().copied().filter(|ends| ends.iter().all(|&end| !self.is(end, SOLID)))
    }

    /// The fewest moves from `from` to each cell. A walk ends on any other cell that `stops` it.
    pub fn distances(&self, from: Cell, stops: impl Fn(Cell) -> bool) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.len()];
        let mut is_new: Vec<bool> = self.roles.iter().map(|roles| roles & SOLID == 0).collect();
        let mut queue = vec![from; self.len() + 1];
        let mut queued = 1;
        distances[from] = 0;
        is_new[from] = false;
        let mut next = 0;
        while next < queued {
            let cell = queue[next];
            next += 1;
            if cell != from && stops(cell) {
                continue;
            }
            let further = distances[cell] + 1;
            let mut visit = |to: Cell| {
                let was_new = std::mem::replace(&mut is_new[to], false);
                distances[to] = std::hint::select_unpredictable(was_new, further, distances[to]);
                queue[queued] = to;
                queued += usize::from(was_new);
            };
            if !self.is_forced(cell) {
                self.for_each_near(cell, &mut visit);
            }
            self.for_each_link(cell, visit);
        }
        distances
    }

    /// The cells of a shortest walk, with both its ends, that passes nothing that `stops` it.
    pub fn walk(&self, from: Cell, to: Cell, stops: impl Fn(Cell) -> bool) -> Option<Vec<Cell>> {
        shortest_walk(
            self.len(),
            from,
            |cell| cell == to,
            |cell, visit| {
                if cell == from || !stops(cell) {
                    self.for_each_move(cell, visit);
                }
            },
        )
    }
}

/// The cells of a shortest walk to the first that `is_end`, by any rules of movement.
pub fn shortest_walk(
    cells: usize,
    from: Cell,
    is_end: impl Fn(Cell) -> bool,
    for_each_move: impl Fn(Cell, &mut dyn FnMut(Cell)),
) -> Option<Vec<Cell>> {
    let mut came_from = vec![None; cells];
    came_from[from] = Some(from);
    let mut queue = std::collections::VecDeque::from([from]);
    while let Some(cell) = queue.pop_front() {
        if is_end(cell) {
            let back = |&cell: &Cell| if cell == from { None } else { came_from[cell] };
            let mut walk: Vec<Cell> = std::iter::successors(Some(cell), back).collect();
            walk.reverse();
            return Some(walk);
        }
        for_each_move(cell, &mut |to| {
            if came_from[to].is_none() {
                came_from[to] = Some(cell);
                queue.push_back(to);
            }
        });
    }
    None
}

fn add_named(named: &mut Vec<(Cell, String)>, cell: Cell, tags: &[String]) {
    named.extend(tags.iter().filter(|tag| roles::of_tag(tag) == NAMED).map(|tag| (cell, tag.clone())));
}
