//! Events and ranges that make no sense.

use std::collections::BTreeMap;

use mousedyn_input::Signal;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::hardware::*;
use crate::stream::play;

const CODES: [u16; 15] = [
    0, 1, 3, 0x18, 0x2f, 0x30, 0x35, 0x36, 0x37, 0x39, 0x3a, 0x100, 0x110, 0x111, 0x14a,
];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_events_give_finite_motion_and_buttons_that_alternate(
        frames in prop::collection::vec((0..4usize, (0.0..2000.0, prop::collection::vec((
            0..4u16,
            prop::sample::select(&CODES[..]),
            prop_oneof![-2..3, any::<i32>()],
        ), 0..6))), 0..200),
        range in any::<(i32, i32, i32)>(),
    ) {
        let nodes = [stick(), remapper(), one_finger_pad(), pad_with_pressure()].map(|mut node| {
            for axis in node.absolute.values_mut() {
                (axis.minimum, axis.maximum, axis.resolution) = range;
            }
            node.under("/sys/one")
        });
        let mut down = BTreeMap::new();
        for report in play(&nodes, &frames) {
            match report.signal {
                Signal::Motion(at) | Signal::Place(at) => prop_assert!((at.x + at.y).is_finite()),
                Signal::Button { is_down } => {
                    prop_assert_ne!(is_down, down.insert(report.device, is_down) == Some(true));
                }
                _ => {}
            }
        }
    }
}
