//! Any bytes from a caller: they are refused, or are an order that would be sent as those bytes.

#![no_main]

use libfuzzer_sys::fuzz_target;
use mousedyn_protocol::{Arguments, Order, Reply};

fuzz_target!(|bytes: &[u8]| {
    // Most inputs would otherwise end at the head.
    let length = u16::try_from(bytes.len()).unwrap_or(u16::MAX).to_be_bytes();
    let framed = [b"md\x01", &length[..], bytes].concat();
    for sent in [bytes, &framed] {
        drop(Reply::receive(sent));
        let Ok(order) = Order::receive(sent) else {
            continue;
        };
        let mut again = Vec::new();
        order.send(&mut again).unwrap();
        assert!(sent.starts_with(&again));
        if let Order::Authenticate { arguments, .. } = order {
            drop(Arguments::parse(&arguments));
        }
    }
});
