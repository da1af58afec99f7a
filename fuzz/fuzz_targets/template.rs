//! A damaged template is refused or unchanged. Damage behind the checksum cannot make it panic.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use mousedyn_fuzz::{TEMPLATE, attempt, damage, judge};
use mousedyn_model::movement::Movement;
use mousedyn_model::template::Template;

static FILE: LazyLock<String> = LazyLock::new(|| TEMPLATE.to_toml());
static PACKED: LazyLock<Vec<u8>> = LazyLock::new(|| postcard::to_stdvec(&*TEMPLATE).unwrap());
static ATTEMPT: LazyLock<Vec<Movement>> = LazyLock::new(|| attempt(9, 8));

fuzz_target!(|patches: Vec<(u32, Vec<u8>)>| {
    let file = damage(FILE.as_bytes(), &patches);
    if let Ok(template) = Template::from_toml(&String::from_utf8_lossy(&file)) {
        assert!(template == *TEMPLATE);
    }
    if let Ok(template) = postcard::from_bytes::<Template>(&damage(&PACKED, &patches)) {
        // Written out it has a right checksum, and meets whatever else reading checks.
        if let Ok(template) = Template::from_toml(&template.to_toml()) {
            judge(&template, &ATTEMPT);
        }
    }
});
