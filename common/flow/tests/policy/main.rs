//! The policy of login, behind fakes of the host, the seat and the store. The people are simulated.

mod after;
mod authentication;
mod desks;
mod doors;
mod enrolling;
mod fake;
mod grants;
mod lab;
mod learning;
mod mornings;
mod pointers;
mod removals;
mod sequences;
mod study;
mod three_machines;
mod trial_period;
