//! What is added to a quantity before its logarithm is taken: about the least difference in it that
//! means anything. Each was chosen by hand, and several features share it.

// In seconds.
/// For the times of a button, which a device reports exactly.
pub const CLICK: f64 = 0.005;
/// For a short stretch of the way, which is known to a sample.
pub const STRETCH: f64 = 0.01;
/// For a phase of the movement, whose two ends are each known to a sample.
pub const PHASE: f64 = 0.02;
/// For a wait, which a single pixel can lengthen.
pub const WAIT: f64 = 0.03;
/// For a time that is mostly the eye's and not the hand's.
pub const GLANCE: f64 = 0.05;

// In pixels.
pub const GONE: f64 = 1.0;
pub const LEFT: f64 = 0.7;
pub const SLIP: f64 = 0.5;

// In pixels a second.
pub const SPEED: f64 = 10.0;
pub const STARTING_SPEED: f64 = 15.0;
/// For slow motion, in which single counts make the speed jump.
pub const SLOW_SPEED: f64 = 20.0;

// Without a unit.
/// For the change of the speed's logarithm in one sample.
pub const PACE: f64 = 0.03;
/// For shares of the way or of the speed, from the plainest to the faintest.
pub const SHARE: f64 = 0.01;
pub const FINE_SHARE: f64 = 0.005;
pub const FINEST_SHARE: f64 = 0.002;
