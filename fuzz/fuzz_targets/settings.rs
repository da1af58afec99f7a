//! Any text as settings: values keep their bounds, and no refusal carries an escape sequence.

#![no_main]

use libfuzzer_sys::fuzz_target;
use mousedyn_store::settings;

fuzz_target!(|text: &str| {
    match settings::parse(text, "mousedyn.toml".as_ref()) {
        Ok(settings) => {
            assert!((1..=600).contains(&settings.timeout.get()));
            assert!((1..=10).contains(&settings.max_tries.get()));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
