//! How settings are declared and read.

use crate::wire::is_default;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A setting that users may give. The host checks values against it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Setting {
    name: String,
    r#type: &'static str,
    #[serde(skip_serializing_if = "is_default")]
    description: String,
    #[serde(skip_serializing_if = "is_default")]
    default: Value,
    #[serde(skip_serializing_if = "is_default")]
    range: Vec<Value>,
    #[serde(skip_serializing_if = "is_default")]
    choices: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    needs_trust: bool,
}

impl Setting {
    fn new(name: &str, r#type: &'static str, default: impl Into<Value>) -> Self {
        Self { name: name.into(), r#type, default: default.into(), ..Self::default() }
    }

    pub fn string(name: &str, default: &str) -> Self {
        Self::new(name, "string", default)
    }

    pub fn integer(name: &str, default: i64) -> Self {
        Self::new(name, "integer", default)
    }

    pub fn number(name: &str, default: f64) -> Self {
        Self::new(name, "number", default)
    }

    pub fn boolean(name: &str, default: bool) -> Self {
        Self::new(name, "boolean", default)
    }

    pub fn strings(name: &str, default: &[&str]) -> Self {
        Self::new(name, "strings", default)
    }

    pub fn description(mut self, sentence: &str) -> Self {
        self.description = sentence.into();
        self
    }

    /// Limits a number. Both ends are included.
    pub fn range<N: Into<Value>>(mut self, least: N, greatest: N) -> Self {
        self.range = vec![least.into(), greatest.into()];
        self
    }

    /// Limits a string to these values.
    pub fn choices(mut self, values: &[&str]) -> Self {
        self.choices = values.iter().map(ToString::to_string).collect();
        self
    }

    /// Says that the value reaches beyond the database, as a path or URL does.
    pub fn needs_trust(mut self) -> Self {
        self.needs_trust = true;
        self
    }
}

/// The settings in force, already checked. One that is absent reads as empty.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Settings(Map<String, Value>);

impl Settings {
    /// Sets a value, for a test.
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    fn get(&self, name: &str) -> &Value {
        self.0.get(name).unwrap_or(&Value::Null)
    }

    pub fn string(&self, name: &str) -> &str {
        self.get(name).as_str().unwrap_or_default()
    }

    pub fn integer(&self, name: &str) -> i64 {
        self.get(name).as_i64().unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> f64 {
        self.get(name).as_f64().unwrap_or_default()
    }

    pub fn boolean(&self, name: &str) -> bool {
        self.get(name).as_bool().unwrap_or_default()
    }

    pub fn strings(&self, name: &str) -> Vec<&str> {
        let list = self.get(name).as_array().into_iter().flatten();
        list.filter_map(Value::as_str).collect()
    }
}
