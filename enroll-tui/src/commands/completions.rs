//! `mousedyn completions`

use clap_complete::Shell;

use crate::output;

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut command: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "mousedyn", &mut script);
    output::print(&String::from_utf8(script)?)
}
