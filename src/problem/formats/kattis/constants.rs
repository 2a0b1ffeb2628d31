//! Substitutes the `constants` of a Kattis package for `{{name}}` and `{{name.variant}}`.

use std::collections::BTreeMap;

use anyhow::{Result, bail};

use super::loose_value::LooseValue;

/// The maximum size in bytes of a constant's value.
const MAX_VALUE_BYTES: usize = 4096;
/// How many bytes substitution may add to one file.
const MAX_GROWTH_BYTES: usize = 16 << 20;

/// The values, by the text that stands between the braces.
#[derive(Debug, Default)]
pub struct Constants(BTreeMap<Vec<u8>, String>);

impl Constants {
    /// Each constant is a scalar, or a map of variants in which `value` is the plain one.
    pub fn new(definitions: BTreeMap<String, LooseValue>) -> Result<Self> {
        let mut values = BTreeMap::new();
        for (name, definition) in definitions {
            let variants = match definition {
                LooseValue::Map(variants) => variants,
                plain => BTreeMap::from([("value".into(), plain)]),
            };
            for (variant, value) in variants {
                let text = match value {
                    LooseValue::Text(text) if text.len() <= MAX_VALUE_BYTES => text,
                    _ => {
                        bail!("constant `{name}` must be a number or a text of at most 4096 bytes")
                    }
                };
                if variant == "value" {
                    values.insert(name.clone().into(), text.clone());
                }
                values.insert(format!("{name}.{variant}").into(), text);
            }
        }
        Ok(Self(values))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Braces that name no constant are kept, because `{{1}}` is valid C++.
    pub fn substitute(&self, text: &[u8]) -> Result<Vec<u8>> {
        let is_name_byte = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
        let mut output = Vec::with_capacity(text.len());
        let mut rest = text;
        while let Some(start) = memchr::memmem::find(rest, b"{{") {
            output.extend(&rest[..start]);
            let inside = &rest[start + 2..];
            let (name, after) = inside.split_at(inside.iter().take_while(is_name_byte).count());
            if let (Some(value), Some(after)) = (self.0.get(name), after.strip_prefix(b"}}")) {
                output.extend(value.as_bytes());
                rest = after;
            } else {
                output.push(b'{');
                rest = &rest[start + 1..];
            }
            if output.len() > text.len() + MAX_GROWTH_BYTES {
                bail!("its constants add over 16 MiB to it");
            }
        }
        output.extend(rest);
        Ok(output)
    }
}
