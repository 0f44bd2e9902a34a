// The values of understudy's protocol, to and from JSON. A tagged value, such as {"$set": [1]}, is a record.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::iter::Peekable;
use std::str::Chars;

pub type Record = BTreeMap<String, Value>;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i128),
    /// The digits of an integer that is too long for `Int`.
    Huge(String),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    Record(Record),
}

pub fn record<'a, T: Into<Value>>(members: impl IntoIterator<Item = (&'a str, T)>) -> Value {
    Value::Record(members.into_iter().map(|(key, value)| (key.to_string(), value.into())).collect())
}

/// Each of these panics on a value of another kind, which the reply then reports.
impl Value {
    pub fn int(&self) -> i128 {
        match self {
            Value::Int(number) => *number,
            _ => panic!("{self} is no integer of 128 bits"),
        }
    }

    pub fn float(&self) -> f64 {
        match self {
            Value::Float(number) => *number,
            _ => self.int() as f64,
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Value::Text(text) => text,
            _ => panic!("{self} is no text"),
        }
    }

    pub fn list(&self) -> &[Value] {
        match self {
            Value::List(items) => items,
            _ => panic!("{self} is no list"),
        }
    }
}

/// A record's member, or null.
impl std::ops::Index<&str> for Value {
    type Output = Value;
    fn index(&self, key: &str) -> &Value {
        match self {
            Value::Record(members) => members.get(key).unwrap_or(&Value::Null),
            _ => &Value::Null,
        }
    }
}

macro_rules! convert {
    ($($native:ty => $kind:ident),*) => {
        $(impl From<$native> for Value {
            fn from(native: $native) -> Value {
                Value::$kind(native.into())
            }
        })*
    };
}
convert!(bool => Bool, i32 => Int, i64 => Int, u64 => Int, i128 => Int, f64 => Float, &str => Text, String => Text);

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Value {
        Value::List(items.into_iter().map(Into::into).collect())
    }
}

fn quote(text: &str, out: &mut fmt::Formatter) -> fmt::Result {
    out.write_char('"')?;
    for c in text.chars() {
        match c {
            '\0'..='\x1f' | '"' | '\\' => write!(out, "\\u{:04x}", c as u32)?,
            _ => out.write_char(c)?,
        }
    }
    out.write_char('"')
}

/// As JSON.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Null => out.write_str("null"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Int(number) => write!(out, "{number}"),
            Value::Huge(digits) => out.write_str(digits),
            Value::Float(number) if number.is_finite() => write!(out, "{number:e}"),
            Value::Float(number) => record([("$float", number.to_string().replace("inf", "Infinity"))]).fmt(out),
            Value::Text(text) => quote(text, out),
            Value::List(items) => write!(out, "[{}]", items.iter().map(Value::to_string).collect::<Vec<_>>().join(",")),
            Value::Record(members) => {
                out.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    out.write_str(if index > 0 { "," } else { "" })?;
                    quote(key, out)?;
                    write!(out, ":{value}")?;
                }
                out.write_char('}')
            }
        }
    }
}

fn skip(json: &mut Peekable<Chars>, wanted: char) -> bool {
    while json.next_if(|c| " ,:".contains(*c)).is_some() {}
    json.next_if_eq(&wanted).is_some()
}

fn parse_text(json: &mut Peekable<Chars>) -> String {
    let mut units = Vec::new();
    while let Some(c) = json.next().filter(|c| *c != '"') {
        match (c, json.next_if(|_| c == '\\')) {
            (_, Some('u')) => units.extend(u16::from_str_radix(&json.take(4).collect::<String>(), 16)),
            (_, Some(letter)) => units.push("bfnrt".find(letter).map_or(letter as u16, |at| [8, 12, 10, 13, 9][at])),
            _ => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        }
    }
    String::from_utf16_lossy(&units)
}

/// Reads JSON as understudy writes it.
pub fn parse(json: &mut Peekable<Chars>) -> Value {
    if skip(json, '"') {
        return Value::Text(parse_text(json));
    }
    if skip(json, '[') {
        return Value::List(std::iter::from_fn(|| (!skip(json, ']')).then(|| parse(json))).collect());
    }
    if skip(json, '{') {
        let member = || (!skip(json, '}')).then(|| (parse(json).text().to_string(), parse(json)));
        let members: Record = std::iter::from_fn(member).collect();
        return match members.get("$float").filter(|_| members.len() == 1) {
            Some(spelling) => Value::Float(spelling.text().parse().expect("a float")),
            None => Value::Record(members),
        };
    }
    let word: String = std::iter::from_fn(|| json.next_if(|c| !" ,]}".contains(*c))).collect();
    match word.as_str() {
        "" => panic!("the request is not JSON"),
        "null" => Value::Null,
        "true" | "false" => Value::Bool(word == "true"),
        _ if word.contains(['.', 'e', 'E']) => Value::Float(word.parse().expect("a float")),
        _ => word.parse().map_or(Value::Huge(word.clone()), Value::Int),
    }
}
