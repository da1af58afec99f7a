//! The figures of docs/research/speed.md that need a kernel: `make bench`.

use mousedyn_model::device::Kind;
use mousedyn_tests::built;
use mousedyn_tests::guest::Display;
use mousedyn_tests::order::Shape;

use crate::machine::Machine;

#[test]
#[ignore = "a benchmark"]
fn input_and_memory() {
    let mut machine = Machine::bare(Display::Framebuffer).install();
    std::fs::copy(
        env!("CARGO_BIN_EXE_input-bench"),
        machine.share().join("input-bench"),
    )
    .unwrap();
    machine.sh("cp /host/input-bench /tmp; sync; chvt 2");
    // The emulator translates code when it first runs, which can outlast the kernel's queue.
    for run in ["First run after boot", "Second run"] {
        print!("{run}: {}", machine.sh("/tmp/input-bench </dev/tty2"));
    }
    println!(
        "the module has {} bytes",
        built("libpam_mousedyn.so").metadata().unwrap().len()
    );
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    let peaks = |output: String| {
        let peaks = output.lines().filter_map(|line| line.split_once("peak="));
        peaks.map(|(_, peak)| peak).collect::<Vec<_>>().join(", ")
    };
    machine.sh("echo 'auth required pam_mousedyn.so nouserok' >/etc/pam.d/alone");
    machine.start_service("alone", "bob", "auth usage");
    println!(
        "peak memory of mousedyn-auth for a user who is not enrolled: {}",
        peaks(machine.result())
    );
    machine.start("max-tries=3", "auth usage setcred usage");
    println!(
        "after the task, and after learning: {}",
        peaks(machine.finish_as_owner())
    );
}
