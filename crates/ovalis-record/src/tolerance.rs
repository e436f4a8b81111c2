//! JSON objects as people type them and data frames save them.

use serde_json::{Map, Value};

/// A data frame gives every record every field: null where it had none, and 256.0 in a column of
/// counts that has such a gap.
pub(crate) fn untabulate(fields: &mut Map<String, Value>) {
    fields.retain(|_, value| !value.is_null());
    for value in fields.values_mut().filter(|value| value.is_f64()) {
        if let Some(whole) = value.as_f64().filter(|&x| x == f64::from(x as u32)) {
            *value = (whole as u32).into();
        }
    }
}

/// Renames each field that is one of `names` but for case, spaces and punctuation.
///
/// Returns a name that is given twice with different values. Its second spelling stays as it is.
pub fn respell(fields: &mut Map<String, Value>, names: &[&'static str]) -> Option<&'static str> {
    let others = fields.keys().filter(|given| !names.contains(&given.as_str()));
    let meant = |given: &String| {
        let name = names.iter().find(|name| ovalis_names::same(name, given))?;
        Some((given.clone(), *name))
    };
    let mut conflict = None;
    for (given, name) in others.filter_map(meant).collect::<Vec<_>>() {
        if fields.get(name).is_some_and(|value| *value != fields[&given]) {
            conflict = Some(name);
        } else if let Some(value) = fields.remove(&given) {
            fields.insert(name.into(), value);
        }
    }
    conflict
}
