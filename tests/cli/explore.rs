//! The server of `explore`, asked as a browser would. The page itself is tested in `src/explore/page/tests/`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::run::Folder;

pub struct Server {
    child: Child,
    host: String,
    token: String,
}

impl Server {
    pub fn start(folder: &Folder, options: &str) -> Self {
        let mut command = folder.command(&format!("explore {options} --no-open --out saved"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let url = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let parts: Vec<&str> = url.split('/').collect();
        Self { child, host: parts[2].into(), token: parts[3].into() }
    }

    fn open(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // HTTP/1.0 gets its answer without chunks. A refusal may come before the body is all sent.
        _ = write!(stream, "{start} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream
    }

    fn status(&self, start: &str, headers: &str, body: &str) -> u16 {
        let mut line = [0; 12];
        self.open(start, headers, body).read_exact(&mut line).unwrap();
        std::str::from_utf8(&line[9..]).unwrap().parse().unwrap()
    }

    fn post(&self, route: &str, body: &Value) -> TcpStream {
        self.open(&format!("POST /{}/api/{route}", self.token), &format!("Host: {}", self.host), &body.to_string())
    }

    /// The last line of the answer.
    pub fn ask(&self, route: &str, body: Value) -> Value {
        serde_json::from_str(&BufReader::new(self.post(route, &body)).lines().last().unwrap().unwrap()).unwrap()
    }

    #[track_caller]
    pub fn result(&self, route: &str, body: Value) -> Value {
        let mut answer = self.ask(route, body);
        assert!(answer["error"].is_null(), "{answer}");
        answer["result"].take()
    }

    #[track_caller]
    pub fn refuses(&self, route: &str, body: Value, expected: &str) {
        let answer = self.ask(route, body);
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(expected)), "{answer}");
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The report of the command that an answer shows.
fn reproduced(folder: &Folder, answer: &Value) -> Value {
    folder.report(answer["command"].as_str().unwrap().strip_prefix("pcgkit ").unwrap())["result"].take()
}

#[test]
fn only_requests_with_the_token_from_the_page_itself_are_answered() {
    let server = Server::start(&Folder::new(), "");
    let token = &server.token;
    let host = format!("Host: {}", server.host);
    let page = format!("GET /{token}/");
    let api = format!("POST /{token}/api/about");
    assert!(server.host.starts_with("127.0.0.1:") && token.len() == 32);
    for (start, headers, expected) in [
        (page.as_str(), host.clone(), 200),
        (&api, format!("{host}\r\nOrigin: http://{}", server.host), 200),
        ("GET /", host.clone(), 403),
        ("GET /main.js", host.clone(), 403),
        ("POST /api/about", host.clone(), 403),
        (&format!("GET /{}/", &token[..31]), host.clone(), 403),
        (&format!("GET /{}/", "0".repeat(32)), host.clone(), 403),
        (&api, format!("{host}\r\nOrigin: http://other.test"), 403),
        (&api, format!("{host}\r\nOrigin: null"), 403),
        (&page, host.replace("127.0.0.1", "other.test"), 403),
        (&page, "Accept: */*".into(), 403),
        (&format!("GET /{token}/../Cargo.toml"), host.clone(), 404),
        (&format!("GET /{token}/api/about"), host.clone(), 404),
    ] {
        assert_eq!(server.status(start, &headers, "{}"), expected, "{start} {headers}");
    }
    assert_eq!(server.status(&api, &host, &" ".repeat(300_000)), 413);
}

#[test]
fn a_request_cannot_name_a_program_a_path_or_an_absurd_count() {
    let folder = Folder::new();
    folder.write("pcgkit.toml", "version = 1\n[metrics.judge]\nexec = 'no-such-program'\n");
    let server = Server::start(&folder, "markov");
    server.refuses("samples", json!({ "set": { "corpus": "." }, "page": 0, "count": 1 }), "unknown parameter `corpus`");
    server.refuses("samples", json!({ "metric": "judge", "page": 0, "count": 1 }), "this page has no metric `judge`");
    server.refuses("samples", json!({ "source": "cave", "page": 0, "count": 1 }), "unknown field `source`");
    server.refuses("samples", json!({ "page": 0, "count": 1_000_000 }), "1..48");
    server.refuses("world", json!({ "action": "restart", "preset": "pcgkit.toml", "seed": 0 }), "no preset");
    server.refuses("world", json!({ "action": "step", "generations": 1_000_000 }), "at most 100");
}

#[test]
fn the_commands_shown_give_the_numbers_shown() {
    let folder = Folder::new();
    let server = Server::start(&folder, "cave:dl=3 --seed 7 --samples 20 --param isc=0.2..0.6,itr");
    let curve = server.result("curve", json!({ "set": { "itr": "2" }, "param": "isc", "metric": "density" }));
    assert_eq!(curve["curve"], reproduced(&folder, &curve)["curves"][0]);
    let change = json!({ "set": {}, "param": "itr", "metric": "openness", "from": "4", "to": "1" });
    let highlight = server.result("highlight", change);
    assert_eq!(highlight["highlights"], reproduced(&folder, &highlight)["highlights"]);
    let tuned = server
        .result("tune", json!({ "set": {}, "metrics": ["density", "openness"], "ends": [[0.3, 0.5], [0.3, 0.9]] }));
    assert_eq!(tuned["solutions"], reproduced(&folder, &tuned)["solutions"]);

    let range = server.result("range", json!({ "metrics": ["density", "regions"], "randomize": true }));
    let point = &range["points"][5];
    let level = server.result("level", json!({ "set": point["set"], "seed": point["seed"] }));
    assert_eq!(level["sample"]["metrics"]["density"], point["x"]);
    reproduced(&folder, &range);
    let commands: Vec<&str> = level["command"].as_str().unwrap().split(" && ").collect();
    assert_eq!(reproduced(&folder, &json!({ "command": commands[0] }))["metrics"][0]["mean"], point["x"]);
    reproduced(&folder, &json!({ "command": commands[1] }));
    let text = folder.read(&format!("out/{}.txt", point["seed"]));
    assert_eq!(text.matches('#').count() as f64 / 1600.0, point["x"]);
}

#[test]
fn a_reference_generator_draws_its_parameters_as_in_the_command_shown() {
    let folder = Folder::new();
    let server = Server::start(&folder, "cave --reference cave2");
    let request = json!({ "set": { "isc": "0.9" }, "metrics": ["density", "jaggedness"], "randomize": true });
    let range = server.result("range", request);
    let shown = reproduced(&folder, &range);
    for (key, set) in ["points", "reference"].into_iter().zip(shown["sets"].as_array().unwrap()) {
        let drawn: Vec<&String> = range[key][0]["set"].as_object().unwrap().keys().collect();
        assert!(!drawn.is_empty());
        assert_eq!(json!(drawn), set["randomized"], "{key}");
    }
    let point = &range["reference"][5];
    let level =
        server.result("level", json!({ "reference": true, "reference_set": point["set"], "seed": point["seed"] }));
    assert_eq!(level["sample"]["metrics"]["density"], point["x"]);
}

#[test]
fn a_range_is_shown_for_one_metric_and_beside_a_generator_that_lacks_the_parameters() {
    let folder = Folder::new();
    let server = Server::start(&folder, "cave --param itr=1..4 --reference platformer");
    let range = server.result("range", json!({ "metrics": ["density", "density"], "randomize": true }));
    assert_eq!(range["points"][0]["x"], range["points"][0]["y"]);
    assert!(range["points"][0]["set"]["itr"].is_string());
    assert_eq!(range["reference"][0]["set"], json!({}));
    assert!(range["command"].as_str().unwrap().contains("# without the reference"));
}

#[test]
fn long_work_reports_progress_and_stops_when_it_is_dropped() {
    let server = Server::start(&Folder::new(), "--samples 10000 --threads 1");
    // Left to run, this would hold the one thread for hours.
    let huge = json!({ "set": { "width": "4096", "height": "1024" }, "param": "isc", "metric": "density" });
    let mut lines = BufReader::new(server.post("curve", &huge)).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("{\"progress\":[") && line.ends_with(",110000]}")));
    drop(lines);
    let small = json!({ "set": { "width": "4", "height": "4" }, "param": "solid_edges", "metric": "density" });
    assert_eq!(server.result("curve", small)["curve"]["has_effect"], true);
}

#[test]
fn a_corpus_is_shown_with_its_overlays() {
    let folder = Folder::new();
    folder.write("maps/a.txt", "#####\n#...#\n###.#\n#.###\n");
    folder.write("maps/b.txt", "..\n..\n");
    let server = Server::start(&folder, "maps");
    let page = server.result("samples", json!({ "page": 0, "count": 12 }));
    assert_eq!((&page["samples"][1]["id"], &page["samples"][0]["metrics"]["regions"]), (&json!("b"), &json!(2.0)));
    let marks = &server.result("level", json!({ "row": 0, "overlays": ["regions", "path"] }))["marks"];
    let mut path: Vec<[f64; 2]> = serde_json::from_value(marks["path"].clone()).unwrap();
    path.sort_by(|a, b| a.partial_cmp(b).unwrap());
    assert_eq!(path, [[1.5, 1.5], [2.5, 1.5], [3.5, 1.5], [3.5, 2.5]]);
    server.refuses("level", json!({ "row": 2 }), "only 2 levels");
}

#[test]
fn labels_are_on_disk_at_once_and_never_replace_other_labels() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let label = |description: &str| json!({ "set": { "isc": "0.1" }, "seed": 5, "description": description });
    server.result("label", label("very open, not dark"));
    server.result("label", label("dark"));
    server.refuses("label", label("very"), "very");
    server.result("undo-label", json!({}));
    let rows = folder.csv("saved/labels.csv");
    assert_eq!((rows.len(), &*rows[0]["param.isc"], &*rows[0]["description"]), (1, "0.1", "very open, not dark"));
    folder.write("saved/labels.csv", "id,open\n1,yes\n");
    server.refuses("label", label("dark"), "left alone");
    assert_eq!(folder.read("saved/labels.csv"), "id,open\n1,yes\n");
}

#[test]
fn a_saved_world_resumes_on_the_command_line_with_its_edits_and_its_new_design() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--world island");
    let design = server.result("world", json!({ "action": "show" }))["stage"]["design"].as_str().unwrap().to_owned();
    let moved = design.replacen("[landscape]", "[landscape]\nheights = 'secret.png'", 1);
    assert!(server.ask("world", json!({ "action": "design", "text": moved }))["error"].is_string());
    server.result("world", json!({ "action": "design", "text": format!("# Mine.\n{design}") }));
    server.result("world", json!({ "action": "move", "id": 1, "x": 500, "y": 600 }));
    server.result("world", json!({ "action": "pin", "id": 1, "pinned": true }));
    server.result("world", json!({ "action": "save" }));
    assert!(folder.read("saved/populate-design.toml").starts_with("# Mine."));
    let stepped = server.result("world", json!({ "action": "step", "generations": 3 }));
    reproduced(&folder, &stepped);
    let rows = folder.csv("out/populate-settlements.csv");
    assert_eq!([&rows[1]["x"], &rows[1]["y"]], ["500", "600"]);
    for (row, shown) in rows.iter().zip(stepped["world"]["settlements"].as_array().unwrap()) {
        assert_eq!(crate::run::number(row, "fitness"), shown["fitness"]);
    }
}

#[test]
fn a_dropped_step_stops_and_leaves_the_world_as_it_was() {
    let folder = Folder::new();
    let design = Server::start(&folder, "").result("world", json!({ "action": "show" }))["stage"]["design"].take();
    folder.write("large.toml", design.as_str().unwrap().replace("count = 12", "count = 1000"));
    let server = Server::start(&folder, "--world large.toml");
    server.result("world", json!({ "action": "show" }));
    let step = || server.post("world", &json!({ "action": "step", "generations": 100 }));
    let mut lines = BufReader::new(step()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.starts_with("{\"progress\":")));
    let waiting = [step(), step()];
    assert_eq!(server.result("samples", json!({ "page": 0, "count": 1 }))["samples"][0]["status"], "ok");
    drop(waiting);
    drop(lines);
    assert_eq!(server.result("world", json!({ "action": "show" }))["world"]["generation"], 0);
}

#[test]
fn another_generators_model_is_passed_over_and_the_built_in_one_stays_on_offer() {
    let folder = Folder::new();
    folder.write("labels.csv", include_str!("../data/stored/0.1.0/labels.csv"));
    folder.ok("adjectives train cave --labels labels.csv --no-wordnet --out saved");
    let describe = |source: &str, model: Value| {
        Server::start(&folder, source).result("describe", json!({ "set": {}, "model": model }))
    };
    assert_eq!(describe("tree", Value::Null)["models"], json!(["tree"]));
    assert_eq!(describe("cave", Value::Null)["models"], json!(["saved/adjectives-model.json", "cave"]));
    assert_eq!(describe("cave", json!("cave"))["chosen"], "cave");
    assert_eq!(describe("cave", json!("labels.csv"))["chosen"], "saved/adjectives-model.json");
}

#[test]
#[cfg(unix)]
fn ending_the_server_saves_an_edited_world() {
    let folder = Folder::new();
    let mut server = Server::start(&folder, "--world island");
    server.result("world", json!({ "action": "move", "id": 1, "x": 500, "y": 600 }));
    std::process::Command::new("kill").arg(server.child.id().to_string()).status().unwrap();
    server.child.wait().unwrap();
    let resumed = Server::start(&folder, "").result("world", json!({ "action": "show" }));
    assert_eq!(resumed["world"]["settlements"][1]["x"], 500.0);
}
