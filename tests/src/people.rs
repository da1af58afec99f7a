//! The simulated people of the tests.

use mousedyn_flow::records::enrollment::{Enrollment, Sealable};
use mousedyn_flow::records::lineage::Lineage;
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::task::ROUND;
use mousedyn_store::export::{Exported, Writer};
use rand::SeedableRng;
use rand::rngs::StdRng;

/// Seeds of two people who move quite differently.
pub const OWNER: u64 = 1;
pub const STRANGER: u64 = 2;
/// The owner, with a hand that has changed beyond recognition.
pub const CHANGED: u64 = 5;

/// A file for `mousedyn import`, in which the owner has enrolled as alice on these devices.
pub fn export(devices: &[Kind]) -> String {
    let mut rng = StdRng::seed_from_u64(0);
    let rounds = (0..8).map(|_| Person::new(OWNER).attempt(&mut rng, ROUND));
    let (journal, mut bytes) = (Journal::new(rounds.collect()), Vec::new());
    let mut writer = Writer::new(&mut bytes, &Default::default()).unwrap();
    for &device in devices {
        let enrollment = Enrollment {
            device,
            index: 0,
            name: None,
            speed: device.usual_speed(),
            enrolled: 1_700_000_000,
            lineage: Lineage::default(),
            learning: None,
            journal: Sealable::Open(journal.clone().into()),
        };
        let user = "alice".to_owned();
        writer
            .add(&Exported {
                user,
                enrollment,
                codes: None,
            })
            .unwrap();
    }
    writer.finish().unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The recovery codes in a command's output, or on a screen.
pub fn codes(output: &str) -> Vec<String> {
    let is_code = |word: &&str| word.len() == 19 && word.split('-').all(|group| group.len() == 4);
    output
        .split_whitespace()
        .filter(is_code)
        .map(str::to_owned)
        .collect()
}
