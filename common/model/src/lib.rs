//! From recorded input to a verdict. Nothing here touches a file, a device or a clock.

#![forbid(unsafe_code)]

pub mod average;
pub mod device;
pub mod gaze;
pub mod journal;
pub mod keys;
pub mod movement;
pub mod packed;
pub mod pointer;
pub mod recording;
pub mod replay;
pub mod report;
pub mod run;
pub mod secret;
pub mod signals;
pub mod svm;
pub mod task;
pub mod template;
pub mod text;
pub mod verifier;
pub mod weights;
