//! Simulated people, evaluation, fitting and the published baselines. Nothing here runs at login.

#![forbid(unsafe_code)]

pub mod bundle;
mod clicks;
pub mod evaluate;
pub mod fit;
pub mod fit_signals;
pub mod forgery;
pub mod judgement;
pub mod knn;
pub mod later;
pub mod method;
pub mod paper;
pub mod plot;
pub mod recognizer;
pub mod refusal;
pub mod simulate;
mod slopes;
pub mod study;
mod taskless;
