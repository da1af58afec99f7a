//! The version of profiles, models and the status, which moves apart from that of the login store.

use mousedyn_store::format::Format;

pub const PROGRAM: &str = "mousedyn-watch";

pub const FORMAT: Format = Format {
    version: 1,
    program: PROGRAM,
};
