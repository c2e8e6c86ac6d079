//! A generator for pcgkit. Put your own in `params` and `generate`, and leave `main` as it is.

use fastrand::Rng;
use serde_json::{Value, json};

/// A parameter may also have the type "bool", or "choice" with a list of "values".
fn params() -> Value {
    json!([
        { "name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.45 },
        { "name": "steps", "type": "int", "min": 0, "max": 6, "default": 2 },
        { "name": "size", "type": "int", "min": 4, "max": 200, "default": 24, "fixed": true },
    ])
}

/// A cave as rows of `#` for solid and `.` for open. All chance must come from `rng`.
fn generate(rng: &mut Rng, params: &Value) -> Option<Vec<String>> {
    let (fill, size) = (params["fill"].as_f64()?, params["size"].as_u64()? as usize);
    let mut solid: Vec<bool> = (0..size * size).map(|_| rng.f64() < fill).collect();
    for _ in 0..params["steps"].as_u64()? {
        // A tile joins the majority of the nine around it. The edges wrap.
        let near = |at: usize| [at + size - 1, at, at + 1].map(|at| at % size);
        let around = |x, y| near(y).into_iter().flat_map(move |y| near(x).map(|x| y * size + x));
        solid = (0..size * size).map(|at| around(at % size, at / size).filter(|&at| solid[at]).count() >= 5).collect();
    }
    Some(solid.chunks(size).map(|row| row.iter().map(|&tile| if tile { '#' } else { '.' }).collect()).collect())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", json!({ "pcgkit": 1, "name": "caves in Rust", "params": params() }));
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut rng = Rng::with_seed(request["seed"].as_u64().ok_or("no seed")?);
        let rows = generate(&mut rng, &request["params"]).ok_or("a parameter is missing")?;
        println!("{}", json!({ "id": request["id"], "rows": rows }));
    }
    Ok(())
}
