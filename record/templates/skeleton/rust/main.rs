// Speaks understudy's protocol: one JSON request a line on stdin, and one reply a line on stdout.
#![allow(dead_code)]

mod operations;
mod value;

use operations::OPERATIONS;
use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::os::unix::io::FromRawFd;
use std::panic::{catch_unwind, AssertUnwindSafe};
use value::{record, Record, Value};

pub struct Call<'a> {
    /// The whole request, with any "answers" and "reads".
    pub request: &'a Value,
    /// For "changed", "calls" and "stdout", where the legacy had such effects.
    pub reply: Record,
    object: Option<Box<dyn Any>>,
}

impl<'a> Call<'a> {
    /// An argument; null if it was left out.
    pub fn arg(&self, index: usize) -> &'a Value {
        self.request["args"].list().get(index).unwrap_or(&Value::Null)
    }

    /// Ends a subject's `$new`, with the object that it made.
    pub fn made<T: Any>(&mut self, object: T) -> Outcome {
        self.object = Some(Box::new(object));
        Ok(Value::Null)
    }

    /// The object that the call is on.
    pub fn this<T: Any>(&mut self) -> &mut T {
        self.object.as_mut().and_then(|object| object.downcast_mut()).expect("the call is on no such object")
    }
}

/// An error's type, as the legacy named it, and its message.
pub struct Failure(pub &'static str, pub String);
pub type Outcome = Result<Value, Failure>;
/// The subject, the name, the parameters and the function.
pub type Operation = (&'static str, &'static str, &'static [&'static str], fn(&mut Call) -> Outcome);

fn find(subject: &Value, name: &str) -> Option<&'static Operation> {
    OPERATIONS.iter().find(|each| matches!(subject, Value::Text(text) if text == each.0) && each.1 == name)
}

fn greeting() -> Value {
    let mut offered: BTreeMap<&str, Record> = BTreeMap::new();
    for (subject, name, parameters, _) in OPERATIONS {
        offered.entry(subject).or_default().insert(name.to_string(), parameters.to_vec().into());
    }
    let subjects = record(offered.into_iter().map(|(name, all)| (name, record([("operations", Value::Record(all))]))));
    record([("protocol", 1.into()), ("language", "rust".into()), ("keywords", false.into()), ("subjects", subjects)])
}

fn dispatch(call: &mut Call) -> Outcome {
    match call.request["op"].text() {
        "$hello" => Ok(greeting()),
        "$drop" => {
            call.object = None;
            Ok(Value::Null)
        }
        name => match find(&call.request["subject"], name) {
            Some(operation) => operation.3(call),
            None => Err(Failure("BadCall", format!("the server has no operation {name}"))),
        },
    }
}

fn answer(request: &Value, objects: &mut HashMap<String, Box<dyn Any>>) -> Value {
    let (subject, on) = (&request["subject"], request["on"].to_string());
    let mut call = Call { request, reply: Record::new(), object: objects.remove(&on) };
    let outcome = catch_unwind(AssertUnwindSafe(|| dispatch(&mut call))).unwrap_or_else(|cause| {
        let literal = cause.downcast_ref::<&str>().map(|text| text.to_string());
        Err(Failure("panic", literal.or_else(|| cause.downcast_ref().cloned()).unwrap_or_default()))
    });
    let mut reply = std::mem::take(&mut call.reply);
    reply.insert("id".into(), request["id"].clone());
    match outcome {
        Ok(result) => reply.insert("return".into(), result),
        Err(Failure(name, text)) => reply.insert("error".into(), record([("type", name), ("message", &text)])),
    };
    if let Some(state) = find(subject, "$state").filter(|_| call.object.is_some() || find(subject, "$new").is_none()) {
        reply.insert("state".into(), state.3(&mut call).unwrap_or(Value::Null));
    }
    objects.extend(call.object.map(|object| (on, object)));
    Value::Record(reply)
}

extern "C" {
    fn dup(descriptor: i32) -> i32;
    fn dup2(from: i32, to: i32) -> i32;
}

fn main() -> std::io::Result<()> {
    // The replies get a descriptor of their own, so that printing cannot corrupt the protocol.
    let mut replies = unsafe { std::fs::File::from_raw_fd(dup(1)) };
    unsafe { dup2(2, 1) };
    let mut objects = HashMap::new();
    for line in std::io::stdin().lines() {
        let request = value::parse(&mut line?.chars().peekable());
        replies.write_all(format!("{}\n", answer(&request, &mut objects)).as_bytes())?;
    }
    Ok(())
}
