//! Training and scoring, on simulated people.

mod commands;
mod enrollments;
mod explanations;
mod files;
mod people;
mod verdicts;
