//! A worker that does no work, for `benches/workers.py`. Like a real one, it flushes each reply.
//! Its argument is the side of the level that it sends, or 0 to send one metric.

use std::io::{self, Write};

fn main() -> io::Result<()> {
    let side: usize = std::env::args().nth(1).and_then(|side| side.parse().ok()).unwrap_or(0);
    let tile = |x: usize, y: usize| if (x * x + 3 * y) % 7 < 3 { '#' } else { '.' };
    let rows: Vec<String> = (0..side).map(|y| (0..side).map(|x| tile(x, y)).collect()).collect();
    let body = if side == 0 { r#""metrics":{"density":0.5}"#.into() } else { format!(r#""rows":{rows:?}"#) };
    println!(r#"{{"pcgkit":1,"params":[{{"name":"fill","type":"float","min":0,"max":1}}]}}"#);
    for request in io::stdin().lines() {
        let request = request?;
        let id = request.split(',').next().unwrap_or_default();
        io::stdout().write_all(format!("{id},{body}}}\n").as_bytes())?;
    }
    Ok(())
}
