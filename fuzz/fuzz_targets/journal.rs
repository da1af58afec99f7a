//! A journal with damage behind a right checksum is refused, or trains a template that loads.

#![no_main]

use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use libfuzzer_sys::fuzz_target;
use mousedyn_fuzz::{attempt, damage, judge};
use mousedyn_model::journal::Journal;
use mousedyn_model::template::Template;
use sha2::{Digest, Sha256};

static FILE: LazyLock<String> = LazyLock::new(|| {
    let journal = Journal::new(vec![attempt(1, 32)]);
    journal.to_toml()
});

static PACKED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let round = FILE.split('"').max_by_key(|part| part.len()).unwrap();
    let packed = BASE64_STANDARD.decode(round).unwrap();
    Journal::from_toml(&seal(&packed)).expect("`seal` must follow the file's format");
    packed
});

fn seal(packed: &[u8]) -> String {
    let round = BASE64_STANDARD.encode(packed);
    let checksum = hex::encode(Sha256::digest(format!("0 1\n{round}")));
    format!("version = 1\nchecksum = '{checksum}'\nrounds = ['{round}']")
}

fuzz_target!(|patches: Vec<(u32, Vec<u8>)>| {
    let unsealed = String::from_utf8_lossy(&damage(FILE.as_bytes(), &patches)).into_owned();
    drop(Journal::from_toml(&unsealed));
    let Ok(journal) = Journal::from_toml(&seal(&damage(&PACKED, &patches))) else {
        return;
    };
    journal.quality();
    if let Ok(template) = Template::train(&journal) {
        let loaded = Template::from_toml(&template.to_toml()).expect("it was just written");
        judge(&loaded, &journal.rounds().concat());
    }
});
