//! A generator that is a function of the host, such as Python.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::conduct::Conduct;
use super::fault::Fault;
use super::made::{Deliver, Made, Maker};
use super::protocol::{Greeting, Reply};
use crate::io::{BaseFolder, lent, settings};
use crate::source::Requests;
use crate::{Error, GeneratorSource, ParamKind, Registry, Result, SourceOptions, Status, bail};

/// Brings a request to the host and waits for its answer. An error stops the run.
pub(crate) type Caller = Arc<dyn Fn(Json) -> Result<Json> + Send + Sync>;

/// What the host says of a function.
#[derive(Clone, Deserialize)]
pub(crate) struct FunctionDeclaration {
    /// As a SOURCE has it: `<cave>`.
    pub name: String,
    /// As a worker's.
    greeting: Map<String, Json>,
    /// The seeds that it wants in one call.
    batch: usize,
    /// A worker that runs it, if the host does not.
    command: Option<String>,
}

#[derive(Clone)]
pub(crate) struct HostedGenerator {
    pub declaration: FunctionDeclaration,
    pub caller: Caller,
}

impl Registry {
    pub(in crate::source) fn open_hosted(
        &self,
        hosted: &HostedGenerator,
        text: &str,
        place: usize,
        options: &SourceOptions,
    ) -> Result<GeneratorSource> {
        let FunctionDeclaration { name, greeting, batch, command } = &hosted.declaration;
        let mut options = options.clone();
        options.named.inline = settings::split(text)?.1;
        let program = self.program(name, command.as_deref().unwrap_or("host"), Path::new(""), options.timeout)?;
        let open = || {
            let (maker, greeting) = if command.is_some() {
                super::open::start_worker(program)?
            } else {
                let greeting = Greeting::parse(greeting)?;
                let function = Function {
                    name: name.clone(),
                    conduct: Conduct::new(&program, &greeting.params),
                    base: program.base,
                    greeting: greeting.clone(),
                    batch: *batch,
                    caller: hosted.caller.clone(),
                };
                (Box::new(function) as Box<dyn Maker>, greeting)
            };
            self.greeted_source(maker, greeting, name, name, place, &options)
        };
        let mut source = open().map_err(|error| error.context(name))?;
        source.rename(name, &[]);
        source.alias = lent::bare_name(name).map(|bare| source.label().replacen(name, bare, 1));
        Ok(source)
    }
}

struct Function {
    name: String,
    greeting: Greeting,
    batch: usize,
    conduct: Conduct,
    base: BaseFolder,
    caller: Caller,
}

#[derive(Deserialize)]
struct Answer {
    reply: Reply,
    seconds: f64,
}

impl Function {
    fn request(&self, seed: u32, values: &[f64]) -> Result<Json> {
        let mut params = Map::new();
        for (index, (spec, &value)) in self.greeting.params.iter().zip(values).enumerate() {
            let value = match spec.kind {
                ParamKind::Choice(_) => serde_json::from_str(&self.greeting.choices[index][value as usize]),
                _ => serde_json::to_value(spec.value(value)),
            };
            params.insert(spec.name.clone(), value.map_err(Error::new)?);
        }
        Ok(json!({ "seed": seed, "params": params }))
    }

    fn read(&self, Answer { reply, seconds }: Answer, wants_picture: bool) -> Result<Made, Fault> {
        if let Some(Json::String(message)) = reply.get("error") {
            return Err(Fault::new(Status::Error, message));
        }
        let made = Made::from_reply(reply, Path::new(""), &self.base, wants_picture, self.conduct.kind.get().copied())?;
        Ok(Made { time: Duration::try_from_secs_f64(seconds).ok(), ..made })
    }
}

impl Maker for Function {
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()> {
        let each = requests.iter().map(|(seed, values)| self.request(seed, values)).collect::<Result<Vec<_>>>()?;
        let answers = (self.caller)(json!({ "call": "generate", "name": self.name, "requests": each }))?;
        let answers: Vec<Answer> = serde_json::from_value(answers).map_err(Error::new)?;
        if answers.len() != requests.seeds.len() {
            bail!("it gave {} answers to {} requests", answers.len(), requests.seeds.len());
        }
        for (index, answer) in answers.into_iter().enumerate() {
            deliver(index, self.read(answer, requests.pictures))?;
        }
        Ok(())
    }

    fn conduct(&self) -> &Conduct {
        &self.conduct
    }

    fn least_batch(&self) -> usize {
        self.batch
    }
}
