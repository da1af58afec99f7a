//! mousedyn-watch from outside, with simulated people. One program, so that it is linked once.

mod commands;
mod formats;
mod interpreter;
mod machine;
mod service;
mod unlocks;
mod watcher;

use mousedyn_tests::worker::Worker;

fn owner() -> Worker {
    Worker::new(1)
}

fn stranger() -> Worker {
    Worker::new(2)
}
