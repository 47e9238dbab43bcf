//! One camera of a transforms.json, as JSON.

use serde_json::Value;

/// An entry, which takes what it lacks from the top of the file.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub own: &'a Value,
    pub shared: &'a Value,
}

impl Entry<'_> {
    pub fn get(&self, key: &str) -> Option<&Value> {
        [self.own, self.shared].into_iter().find_map(|place| place.get(key).filter(|value| !value.is_null()))
    }

    /// Its own keys alone, and then those at the top alone.
    pub fn places(&self) -> [Self; 2] {
        [self.own, self.shared].map(|place| Self { own: place, shared: place })
    }

    /// Whether a key asks for anything: it is there, and is neither false nor zero.
    pub fn is_on(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| !is_off(value))
    }

    pub fn is_model(&self, name: &str) -> bool {
        self.get("camera_model").is_some_and(|model| model == name)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>, String> {
        self.get(key).map(|value| value.as_f64().ok_or_else(|| format!("{key} must be a number"))).transpose()
    }

    pub fn size(&self) -> Result<Option<[u32; 2]>, String> {
        let (Some(width), Some(height)) = (self.number("w")?, self.number("h")?) else { return Ok(None) };
        let size = [width, height].map(|side| side.round() as u32);
        if size.contains(&0) { Err("w and h must be at least 1".into()) } else { Ok(Some(size)) }
    }
}

fn is_off(value: &Value) -> bool {
    match value {
        Value::Array(values) => values.iter().all(is_off),
        _ => *value == false || value.as_f64() == Some(0.0),
    }
}
