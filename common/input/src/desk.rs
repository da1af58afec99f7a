//! The pointers that a set of nodes amounts to, and their reports. It touches no device itself.

use std::collections::BTreeMap;

use evdev::InputEvent;
use mousedyn_model::device::Kind;
use mousedyn_model::report::{Device, Report, Signal};
use mousedyn_model::text::plain;
use mousedyn_system::input::Description;

use crate::burst::Bursts;
use crate::decoder::{Act, Buttons, Decoder};
use crate::kin::{self, Member};
use crate::quirks;
use crate::shape::{Shape, has_only_buttons, shapes};
use crate::switch::Switch;

/// Seconds for which a pointer that has moved may be the one that a shared button is meant for.
const IN_USE: f64 = 10.0;

#[derive(Default)]
pub struct Desk {
    nodes: BTreeMap<Socket, Node>,
    pointers: Vec<Pointer>,
    /// Counts out the numbers of sockets and pointers.
    issued: u32,
    /// Nodes are read one after the other, so their acts wait here to be put in order.
    acts: Vec<(f64, Socket, Act)>,
}

/// Names a node that was plugged in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Socket(u32);

struct Node {
    member: Member,
    is_held: bool,
    decoder: Decoder,
    /// When the node was unplugged. It is kept until its last acts have been passed on.
    unplugged: Option<f64>,
}

/// One of a node's shapes.
struct Pointer {
    socket: Socket,
    shape: usize,
    number: u32,
    kind: Kind,
    /// A node's second shape is often claimed and never used, so it is listed once it moves.
    is_listed: bool,
    moved: Option<f64>,
    /// The buttons that are down for this pointer.
    down: Vec<(Socket, Buttons)>,
    bursts: Bursts,
    switch: Switch,
    signals: Vec<(f64, Signal)>,
}

impl Desk {
    /// Whether a node can point, or click for one that does.
    pub fn wants(node: &Description) -> bool {
        !shapes(node).is_empty() || has_only_buttons(node)
    }

    pub fn plug(&mut self, node: Description, is_held: bool, now: f64) -> Socket {
        let (socket, shapes) = (Socket(self.issue()), shapes(&node));
        let is_too_fast = quirks::clicks_faster_than_a_finger(&node);
        for (index, shape) in shapes.iter().enumerate() {
            // Whatever reports places is a hypervisor or a remote console, named so or not.
            let can_bounce = !is_too_fast && !matches!(shape, Shape::Tablet { .. });
            let mut pointer = Pointer {
                socket,
                shape: index,
                number: self.issue(),
                kind: shape.kind(),
                is_listed: false,
                moved: None,
                down: Vec::new(),
                bursts: Bursts::default(),
                switch: Switch::new(can_bounce),
                signals: Vec::new(),
            };
            if index == 0 {
                pointer.list(now);
            }
            self.pointers.push(pointer);
        }
        let kind = shapes.first().map(|shape| shape.kind());
        let node = Node {
            decoder: Decoder::new(&node, &shapes),
            member: Member { node, kind },
            is_held,
            unplugged: None,
        };
        self.nodes.insert(socket, node);
        socket
    }

    pub fn unplug(&mut self, socket: Socket, now: f64) {
        if let Some(node) = self.nodes.get_mut(&socket) {
            node.unplugged = Some(now);
        }
    }

    pub fn feed(&mut self, socket: Socket, event: InputEvent) {
        if let Some(node) = self.nodes.get_mut(&socket) {
            let emit = |time, act| self.acts.push((time, socket, act));
            node.decoder.feed(event, emit);
        }
    }

    /// Takes a node as it is after an overrun, since the lost events may have changed it.
    pub fn catch_up(&mut self, socket: Socket, description: &Description) {
        if let Some(node) = self.nodes.get_mut(&socket) {
            node.decoder = Decoder::new(description, &shapes(description));
        }
    }

    pub fn devices(&self) -> Vec<Device> {
        let device = |pointer: &Pointer| {
            let node = self.nodes.get(&pointer.socket)?;
            pointer.is_listed.then(|| Device {
                id: pointer.number,
                kind: pointer.kind,
                name: plain(&node.member.node.name),
                is_held: node.is_held,
            })
        };
        self.pointers.iter().filter_map(device).collect()
    }

    /// When [`Self::settle`] next has something to say, if nothing more is fed.
    pub fn due(&self) -> Option<f64> {
        let due = |pointer: &Pointer| pointer.bursts.due().or(pointer.switch.due());
        self.pointers.iter().filter_map(due).reduce(f64::min)
    }

    /// Adds the reports that are certain by `now`. Feed all events up to then first.
    pub fn settle(&mut self, now: f64, reports: &mut Vec<Report>) {
        let mut acts = std::mem::take(&mut self.acts);
        acts.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (time, socket, act) in acts {
            self.act(time, socket, act, now);
        }
        for (socket, node) in &self.nodes {
            if let Some(time) = node.unplugged {
                self.pointers
                    .iter_mut()
                    .for_each(|pointer| pointer.lose(*socket, time, now));
            }
        }
        self.nodes.retain(|_, node| node.unplugged.is_none());
        for pointer in &mut self.pointers {
            pointer.report(now, reports);
        }
        self.pointers
            .retain(|pointer| self.nodes.contains_key(&pointer.socket));
    }

    fn act(&mut self, time: f64, socket: Socket, act: Act, now: f64) {
        match act {
            Act::Surface(shape, signal) => {
                let is_it = |p: &&mut Pointer| (p.socket, p.shape) == (socket, shape);
                if let Some(pointer) = self.pointers.iter_mut().find(is_it) {
                    pointer.list(time);
                    pointer.moved = Some(time);
                    pointer.send(time, signal, now);
                }
            }
            Act::Button { set, is_down: true } => {
                for index in self.clicked(socket, set, time) {
                    self.pointers[index].press((socket, set), time, now);
                }
            }
            Act::Button { set, .. } => {
                for pointer in &mut self.pointers {
                    pointer.release(|button| button == (socket, set), time, now);
                }
            }
            Act::Lost => {
                for pointer in &mut self.pointers {
                    let is_clicking = pointer.down.iter().any(|button| button.0 == socket);
                    if pointer.is_listed && (pointer.socket == socket || is_clicking) {
                        pointer.send(time, Signal::Lost, now);
                    }
                    // The release may be among the lost events.
                    pointer.release(|button| button.0 == socket, time, now);
                }
            }
        }
    }

    /// The pointers that a press is for: of those that the button belongs to, the ones in use.
    /// The last to move is not enough, since a stick that drifts would take a touchpad's clicks.
    fn clicked(&self, socket: Socket, set: Buttons, time: f64) -> Vec<usize> {
        let member = |socket| self.nodes.get(&socket).map(|node| &node.member);
        let belongs = |pointer: &Pointer| {
            let members = member(socket).zip(member(pointer.socket));
            members.is_some_and(|(button, other)| match set {
                Buttons::Main => pointer.socket == socket || kin::share_buttons(button, other),
                Buttons::Spare => kin::has_buttons_of(button, other),
            })
        };
        let all = self.pointers.iter().enumerate();
        let owners: Vec<_> = all.filter(|(_, p)| p.is_listed && belongs(p)).collect();
        let Some(latest) = owners.iter().filter_map(|(_, p)| p.moved).reduce(f64::max) else {
            let own = owners.iter().min_by_key(|(_, p)| p.socket != socket);
            return own.map(|(index, _)| *index).into_iter().collect();
        };
        let since = latest.min(time - IN_USE);
        let in_use = owners.iter().filter(|(_, p)| p.moved >= Some(since));
        in_use.map(|(index, _)| *index).collect()
    }

    fn issue(&mut self) -> u32 {
        self.issued += 1;
        self.issued
    }
}

impl Pointer {
    fn list(&mut self, time: f64) {
        if !std::mem::replace(&mut self.is_listed, true) {
            self.signals.push((time, Signal::Plugged));
        }
    }

    fn press(&mut self, button: (Socket, Buttons), time: f64, now: f64) {
        if self.down.is_empty() {
            self.send(time, Signal::Button { is_down: true }, now);
        }
        if !self.down.contains(&button) {
            self.down.push(button);
        }
    }

    fn release(&mut self, is_up: impl Fn((Socket, Buttons)) -> bool, time: f64, now: f64) {
        let was_down = !self.down.is_empty();
        self.down.retain(|&button| !is_up(button));
        if was_down && self.down.is_empty() {
            self.send(time, Signal::Button { is_down: false }, now);
        }
    }

    /// A node is gone: this pointer's own, or one that may be holding a button down for it.
    fn lose(&mut self, socket: Socket, time: f64, now: f64) {
        if socket != self.socket {
            self.release(|button| button.0 == socket, time, now);
        } else if self.is_listed {
            self.settle(f64::INFINITY);
            self.signals.push((time, Signal::Unplugged));
        }
    }

    fn send(&mut self, time: f64, signal: Signal, now: f64) {
        let emit = |time, signal| self.switch.feed(time, signal, &mut self.signals);
        self.bursts.feed(time, signal, now, emit);
    }

    fn settle(&mut self, now: f64) {
        let emit = |time, signal| self.switch.feed(time, signal, &mut self.signals);
        self.bursts.settle(now, emit);
        // A press that is still held back may show the release before it to be a bounce.
        let certain = self.bursts.oldest().map_or(now, |oldest| oldest.min(now));
        self.switch.settle(certain, &mut self.signals);
    }

    fn report(&mut self, now: f64, reports: &mut Vec<Report>) {
        self.settle(now);
        reports.extend(self.signals.drain(..).map(|(time, signal)| Report {
            device: self.number,
            kind: self.kind,
            time,
            signal,
        }));
    }
}
