//! Runs in the guest: takes orders from one pipe, and answers on another.

mod device;
mod hand;
mod nodes;
mod pad;
mod play;
mod screen;
mod talents;

use std::fs;

use anyhow::Context;
use mousedyn_tests::order::Order;

use self::device::Device;
use self::hand::Memory;
use self::talents::Body;

#[derive(Default)]
struct Puppet {
    devices: Vec<Option<Device>>,
    in_hand: usize,
    memory: Memory,
    body: Body,
}

fn main() -> anyhow::Result<()> {
    let mut puppet = Puppet::default();
    loop {
        let order = serde_json::from_str(&fs::read_to_string("/run/puppet.in")?)?;
        let answer = puppet.obey(order).map_err(|error| format!("{error:#}"));
        fs::write("/run/puppet.out", serde_json::to_string(&answer)?)?;
    }
}

impl Puppet {
    /// Gives the number of movements made.
    fn obey(&mut self, order: Order) -> anyhow::Result<usize> {
        let device = self.devices.get_mut(self.in_hand).and_then(Option::as_mut);
        let device = device.context("no device is in hand");
        match order {
            Order::Plug(hardware) => {
                self.in_hand = self.devices.len();
                self.devices.push(Some(Device::plug(hardware)?));
            }
            Order::Take(number) => self.in_hand = number,
            Order::Unplug => self.devices[self.in_hand] = None,
            Order::UnplugAll => (self.devices, self.body) = Default::default(),
            Order::Become(talents) => self.body = Body::new(talents)?,
            Order::Hold => device?.hold()?,
            Order::Release => device?.release(),
            Order::Nudge => device?.nudge()?,
            Order::Click => device?.click()?,
            Order::Home => device?.home()?,
            Order::Flood => {
                device?.flood()?;
                play::wait_for("Some input was lost")?;
            }
            Order::Escape => device?.escape()?,
            Order::Play {
                hand,
                movements,
                until,
            } => {
                return play::play(
                    device?,
                    &self.body,
                    self.memory.hand(hand)?,
                    movements,
                    until.as_deref(),
                );
            }
        }
        Ok(0)
    }
}
