//! A program that behaves, or misbehaves, as its first argument says. The tests compile it with `rustc`.
//!
//! A level is ten tiles, of which `walls` are solid, above a row that spells the seed in binary. Faults strike
//! the seeds that five divides.

use std::io::{self, BufWriter, Write};
use std::process::{self, Command};
use std::time::Duration;
use std::{env, fs, thread};

const PARAMS: &str = r#"[{"name": "walls", "type": "int", "min": 0, "max": 10, "default": 3},
    {"name": "ways", "type": "choice", "values": [4, "six"], "fixed": true}]"#;

fn rows(seed: u64, walls: usize) -> [String; 2] {
    [format!("{:.<10}", "#".repeat(walls)), format!("{:010b}", seed % 1024).replace('0', ".").replace('1', "#")]
}

fn field<'a>(request: &'a str, key: &str) -> &'a str {
    request.split(&format!("\"{key}\":")).nth(1).unwrap().split([',', '}']).next().unwrap()
}

fn hang() -> ! {
    thread::sleep(Duration::from_secs(60));
    process::exit(0)
}

/// Starts a child that holds on to stdout, and records both process ids.
fn leave_child() {
    #[allow(clippy::zombie_processes)]
    let child = Command::new(env::current_exe().unwrap()).arg("sleep").spawn().unwrap();
    note("pids", &format!("{}\n{}", process::id(), child.id()));
}

fn note(file: &str, line: &str) {
    let mut file = fs::File::options().create(true).append(true).open(file).unwrap();
    file.write_all(format!("{line}\n").as_bytes()).unwrap();
}

/// True once for one seed in 32, in whichever process. To pcgkit that is a failure at random.
fn is_unlucky(seed: u64) -> bool {
    seed.is_multiple_of(32) && fs::File::create_new(format!("unlucky-{seed}")).is_ok()
}

fn be_killed() -> ! {
    Command::new("sh").args(["-c", "kill -s KILL $PPID"]).status().unwrap();
    hang()
}

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match arguments[0].as_str() {
        "sleep" => hang(),
        mode if mode.starts_with("once") => once(&arguments),
        "stillborn" => panic!("no licence file"),
        mode if mode.starts_with("score") => score(mode),
        mode => serve(mode),
    }
}

fn once(arguments: &[String]) {
    note("arguments", &format!("{:?}", &arguments[2..]));
    let seed: u64 = arguments[1].parse().unwrap();
    match arguments[0].as_str() {
        "once-crash" if seed.is_multiple_of(5) => panic!("bad seed"),
        "once-flaky" if is_unlucky(seed) => panic!("bad luck"),
        "once-hang" if seed.is_multiple_of(5) => {
            leave_child();
            hang()
        }
        _ => println!("{}", rows(seed, arguments[2].parse().unwrap()).join("\n")),
    }
}

fn score(mode: &str) {
    note("started", mode);
    let declared = if mode == "score-one" { "[]" } else { r#"[{"name": "hashes", "min": 0}, "length"]"# };
    println!(r#"{{"pcgkit": 1, "metrics": {declared}}}"#);
    for (count, request) in io::stdin().lines().map(Result::unwrap).enumerate() {
        assert!(mode != "score-crash", "no model file");
        assert!(mode != "score-mortal" || count < 20, "out of memory");
        note("requests", field(&request, "id"));
        let content = match request.split_once("\"rows\":") {
            Some((_, rows)) => rows.into(),
            None => fs::read_to_string(field(&request, "file").trim_matches('"')).unwrap(),
        };
        let more = if mode == "score-one" { String::new() } else { format!(r#", "length": {}"#, content.len()) };
        let id = field(&request, "id");
        let hashes = content.matches('#').count();
        let extra = match mode {
            "score-leaky" if count >= 20 => r#", "error": "out of memory""#,
            "score-warning" => r#", "warning": "the agent gave up", "metric": {}"#,
            _ => "",
        };
        println!(r#"{{"id": {id}, "metrics": {{"hashes": {hashes}{more}}}{extra}}}"#);
    }
}

fn serve(mode: &str) {
    note("started", mode);
    let mut out = BufWriter::with_capacity(1 << 20, io::stdout());
    let legend = if mode == "legend" { r##", "legend": {"tiles": {".": ["solid"], "#": ["enemy"]}}"## } else { "" };
    writeln!(out, "Fake Engine v1\n\n{{\"pcgkit\": 1, \"params\": {}{legend}}}", PARAMS.replace('\n', "")).unwrap();
    if mode.starts_with("parent") {
        leave_child();
    }
    if mode != "mute" {
        out.flush().unwrap();
    }
    for (count, request) in io::stdin().lines().map(Result::unwrap).enumerate() {
        let id = field(&request, "id");
        let seed: u64 = field(&request, "seed").parse().unwrap();
        let walls: usize = field(&request, "walls").parse().unwrap();
        let is_struck = seed.is_multiple_of(5);
        let level = rows(seed, walls);
        let failed = String::from(r#""error": "generation failed""#);
        let body = match mode {
            "crash" | "parent-crash" if is_struck => panic!("bad seed"),
            "hang" if is_struck && fs::exists("mended").is_ok_and(|mended| !mended) => hang(),
            "malformed" if is_struck => r##""rows": ["#."##.into(),
            "refuse" if is_struck => r#""error": "no room for the exit""#.into(),
            "oversized" if is_struck => format!(r#""rows": ["{}"]"#, "#".repeat(65 << 20)),
            "leaky" if count >= 500 => failed,
            "mortal" if count == 100 => be_killed(),
            "leaky-refuse" if is_struck || count >= 100 => failed,
            "partly-leaky" if is_struck || (count >= 100 && seed.is_multiple_of(3)) => failed,
            "mortal-crash" if is_struck || count == 8 => process::exit(3),
            "half-refuse" if seed.is_multiple_of(2) => format!(r#""error": "no room in {seed}""#),
            "half-crash" if seed.is_multiple_of(2) => panic!("no room in {seed}"),
            "flaky" if is_unlucky(seed) => failed,
            "flaky-crash" if is_unlucky(seed) => panic!("bad luck"),
            "disk-full" if count == 20 || fs::exists("full").unwrap() => {
                note("full", "");
                failed
            }
            "half-hang" if seed.is_multiple_of(2) => hang(),
            "hang-high" if walls == 10 && !fs::exists("mended").unwrap() => hang(),
            "stalling" if count == 30 => hang(),
            "misspelt" => format!(r#""row": {level:?}"#),
            "echoing" => format!(r#""params": {{}}, "level": {level:?}"#),
            "beside" => format!(r#""row": {level:?}, "metrics": {{"echo": {seed}}}"#),
            "extra" => format!(r#""rows": {level:?}, "seed": {seed}, "elapsed": 0"#),
            "warning" if is_struck => r#""metrics": {"a": 1, "b": 2}, "warning": {"b": "the search ran out"}"#.into(),
            "warning" => r#""metrics": {"a": 1, "b": 2}, "warning": null"#.into(),
            "sample-warning" => format!(r#""rows": {level:?}, "warning": "a room was dropped""#),
            "doomed" => panic!("no tile set"),
            "parent-stuck" => hang(),
            "drifting" => format!(r#""rows": {:?}"#, rows(seed + count as u64, walls)),
            "numbers" => format!(r#""grid": [[0, 1, {}, 0]]"#, seed % 50 + 1),
            "letters" => format!(r#""rows": ["XX-{}"]"#, if is_struck { 'E' } else { '-' }),
            "metrics" => {
                let rare = if is_struck { r#", "rare": 1"# } else { "" };
                let six = field(&request, "ways") == "\"six\"";
                format!(r#""metrics": {{"density": {walls}, "echo": {seed}, "six": {six}{rare}}}"#)
            }
            "files" | "one-file" | "story" => {
                let name = if mode == "one-file" { "level" } else { id };
                let (ending, text) =
                    if mode == "story" { ("md", "# Once\nupon a time".into()) } else { ("txt", level.join("\n")) };
                fs::write(format!("{name}.{ending}"), text).unwrap();
                format!(r#""file": "{name}.{ending}""#)
            }
            "pictures" if request.contains("\"picture\":true") => {
                fs::copy("red.png", format!("{id}.png")).unwrap();
                format!(r#""metrics": {{"echo": {seed}}}, "picture": "{id}.png""#)
            }
            "pictures" => format!(r#""metrics": {{"echo": {seed}}}"#),
            _ => format!(r#""rows": {level:?}"#),
        };
        if mode == "slow-logger" && count == 0 {
            println!(r#"{{"id": {id}, "msg": "loading"}}"#);
            thread::sleep(Duration::from_secs(1));
        }
        if mode == "chatty" {
            eprintln!("{}", "noise ".repeat(20_000));
            write!(out, "{request}\n{{\"id\": {id}, \"msg\": \"busy\"}}\n{}\n50%...", "x".repeat(100_000)).unwrap();
        }
        writeln!(out, "{{\"id\": {id}, {body}}}").unwrap();
        if mode != "unflushed" {
            out.flush().unwrap();
        }
        if mode == "retiring" && count == 6 {
            return;
        }
    }
    note("quit", mode);
}
