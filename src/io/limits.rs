//! Sizes past which input is refused before memory is set aside for it. `docs/reference/limits.md` lists them.

use pcgkit_core::{Result, bail, words};

use crate::memory;

const MIB: u64 = 1 << 20;

/// Bytes in a table, or in a JSON Lines file of levels.
pub const COLLECTION_BYTES: u64 = 1024 * MIB;
/// Bytes in any other level file, and in one line of JSON Lines.
pub const DOCUMENT_BYTES: u64 = 128 * MIB;
/// Bytes in one line from a worker, and in all the output of a `run:` program.
pub const REPLY_BYTES: u64 = 64 * MIB;
/// Bytes in a legend.
pub const LEGEND_BYTES: u64 = 4 * MIB;
/// Tiles in one level: 8,192 by 8,192.
pub const LEVEL_TILES: usize = 1 << 26;
/// Tiles in one corpus. Each takes up to four bytes.
pub const CORPUS_TILES: usize = 1 << 30;
/// Bytes in a height map.
pub const HEIGHT_MAP_BYTES: u64 = 512 * MIB;
/// Values in one array, and voxels in one file.
const ARRAY_VALUES: usize = 1 << 29;
const GRAPH_NODES: usize = 100_000;
const GRAPH_EDGES: usize = 1_000_000;
/// Columns in a table.
pub const TABLE_COLUMNS: usize = 10_000;
/// Cells in a table, empty ones included.
pub const TABLE_CELLS: usize = 1 << 27;
/// Depth of XML elements. `serde_json` holds JSON to the same.
pub const NESTING: usize = 128;

/// The number of tiles in a level of this size, if there are some and not too many.
pub fn level_area(width: usize, height: usize) -> Result<usize> {
    match width.checked_mul(height) {
        Some(0) => bail!("the level has no tiles"),
        Some(area) if area <= LEVEL_TILES => Ok(area),
        _ => bail!("a level of {width} by {height} tiles is past the limit of {LEVEL_TILES} tiles (8192 by 8192)"),
    }
}

/// The number of voxels in a box of this size, if there are some and not too many.
pub fn volume([x, y, z]: [usize; 3]) -> Result<usize> {
    match x.saturating_mul(y).saturating_mul(z) {
        0 => bail!("the box has no voxels"),
        volume if volume <= LEVEL_TILES => Ok(volume),
        _ => bail!("a box of {x} x {y} x {z} is past the limit of {LEVEL_TILES} voxels"),
    }
}

pub fn check_array(values: usize) -> Result<()> {
    if values > ARRAY_VALUES {
        bail!("its {values} values are past the limit of {ARRAY_VALUES}; save them in several files");
    }
    match memory::check(8.0 * values as f64) {
        Ok(()) => Ok(()),
        Err(shortfall) => bail!("its {values} values would need {shortfall}. Save them in several files"),
    }
}

pub fn check_graph(nodes: usize, edges: usize) -> Result<()> {
    if nodes > GRAPH_NODES || edges > GRAPH_EDGES {
        bail!("the graph is past the limit of {GRAPH_NODES} nodes and {GRAPH_EDGES} edges");
    }
    Ok(())
}

/// Refuses a corpus once it has grown to too many tiles.
pub fn check_corpus(tiles: usize) -> Result<()> {
    if tiles > CORPUS_TILES {
        bail!("the corpus is past the limit of {CORPUS_TILES} tiles; read a part of it at a time");
    }
    Ok(())
}

/// Refuses to read so many levels, from so many bytes of text, if they would not fit in memory.
pub fn check_room_to_read(levels: usize, bytes: usize) -> Result<()> {
    /// What a level takes besides its tiles, until it is finished.
    const DRAFT_BYTES: f64 = 320.0;
    check_room_for_levels(levels, levels as f64 * DRAFT_BYTES + bytes as f64 / 2.0)
}

/// Refuses a corpus of so many levels if there is no room for the bytes that they still need.
pub fn check_room_for_levels(levels: usize, bytes: f64) -> Result<()> {
    if let Err(shortfall) = memory::check(bytes) {
        bail!("its {} would need {shortfall}. Split it, and read a part at a time", words::count(levels, "level"));
    }
    Ok(())
}

/// Refuses a file or a line of more than `limit` bytes.
pub fn check_bytes(bytes: u64, limit: u64) -> Result<()> {
    if bytes > limit {
        bail!("its size, {} MiB, is past the limit of {} MiB", bytes.div_ceil(MIB), limit / MIB);
    }
    Ok(())
}

/// Refuses a table with too many columns or cells.
pub fn check_table(rows: usize, columns: usize) -> Result<()> {
    if columns > TABLE_COLUMNS {
        bail!("{columns} columns are past the limit of {TABLE_COLUMNS}");
    }
    if rows.saturating_mul(columns) > TABLE_CELLS {
        bail!("{rows} rows of {columns} columns are past the limit of {TABLE_CELLS} cells");
    }
    Ok(())
}
