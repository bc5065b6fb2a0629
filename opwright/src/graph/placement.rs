//! Chooses the device of each node.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt;

use op_model::print;

use super::nodes::Nodes;
use super::record::Record;
use super::{Node, PRIMITIVES};
use crate::registry::{self, CPU};
use crate::{Error, Result, ensure};

/// Makes a device known to sessions. Its kernels name it in [`register_kernel!`](crate::register_kernel).
///
/// ```
/// opwright::register_device!("FPGA", priority = 10);
/// ```
///
/// A node that names no device goes to the one of highest priority that has a kernel for it. The
/// CPU has priority 0. Tensors stay in ordinary memory, whatever the device.
#[macro_export]
macro_rules! register_device {
    ($name:expr, priority = $priority:expr $(,)?) => {
        $crate::__private::submit! { $crate::graph::Device { name: $name, priority: $priority } }
    };
}

/// One [`register_device!`].
#[doc(hidden)]
#[derive(Debug)]
pub struct Device {
    pub name: &'static str,
    pub priority: i32,
}
inventory::collect!(Device);
register_device!(CPU, priority = 0);

/// The device of each node of a graph. It prints a line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placement(pub(super) Vec<(String, &'static str)>);

impl Placement {
    /// Each node's name and device.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &'static str)> {
        self.0.iter().map(|(name, device)| (name.as_str(), *device))
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|(name, device)| writeln!(f, "{name}: {device}"))
    }
}

/// The devices that a session has chosen so far. A choice stands, since kernels have state.
#[derive(Clone, Debug, Default)]
pub(super) struct Placer {
    chosen: HashMap<Node, &'static str>,
    /// Answers of the registry, which is searched from end to end.
    capable: HashMap<(usize, Vec<crate::DType>), Vec<&'static str>>,
}

impl Placer {
    /// The device of a node, and so of all that `Ref` edges join to it.
    pub fn place(&mut self, nodes: &Nodes, node: Node) -> Result<&'static str> {
        if let Some(device) = self.chosen.get(&node) {
            return Ok(device);
        }
        let mut devices =
            self.candidates(&nodes[node]).map_err(|error| nodes[node].blame(error))?;
        let mut placed = vec![node];
        for other in self.joined(nodes, node) {
            // A node that can run nowhere is an error only when it is asked to run.
            let theirs = match self.chosen.get(&other) {
                Some(&device) => vec![device],
                None if other == node => continue,
                None => self.candidates(&nodes[other]).unwrap_or_default(),
            };
            if theirs.is_empty() {
                continue;
            }
            if !devices.iter().any(|device| theirs.contains(device)) {
                let (ours, theirs) = (print::join(&devices), print::join(&theirs));
                return Err(nodes[node].blame(Error::value(format!(
                    "`Ref` edges keep it with node `{}`, which needs {theirs}, but it or another of them needs {ours}",
                    nodes[other].name
                ))));
            }
            devices.retain(|device| theirs.contains(device));
            placed.push(other);
        }
        self.chosen.extend(placed.into_iter().map(|node| (node, devices[0])));
        Ok(devices[0])
    }

    /// A node and those that `Ref` edges join to it. One that has its device settles the matter, so
    /// the search ends there, and a variable's new user never visits all the earlier ones.
    fn joined(&self, nodes: &Nodes, node: Node) -> BTreeSet<Node> {
        let (mut found, mut pending) = (BTreeSet::from([node]), vec![node]);
        while let Some(node) = pending.pop() {
            let new = nodes.ref_neighbours(node).iter().filter(|&&other| found.insert(other));
            pending.extend(new.filter(|other| !self.chosen.contains_key(other)));
        }
        found
    }

    /// Where a node could run by itself, best first. Never empty.
    fn candidates(&mut self, record: &Record) -> Result<Vec<&'static str>> {
        let (op, dtypes) = (record.attrs.info(), record.generics());
        let key = (std::ptr::from_ref(op.def).addr(), dtypes.clone());
        let capable = self.capable.entry(key).or_insert_with(|| {
            let with_kernel = registry::devices_for(op, &dtypes);
            let mut all = devices();
            all.retain(|device| PRIMITIVES.contains(&op) || with_kernel.contains(device));
            all
        });
        let request = device_name(&record.device);
        let is_requested = |device: &&str| request.is_none_or(|it| it.eq_ignore_ascii_case(device));
        let candidates: Vec<_> = capable.iter().copied().filter(is_requested).collect();
        if !candidates.is_empty() {
            return Ok(candidates);
        }
        ensure!(
            devices().iter().any(is_requested),
            "it asks for device `{}`, but the devices are {}",
            record.device.escape_debug(),
            print::join(devices())
        );
        let mut problem = format!("op {} has no kernel", op.def.name);
        problem.extend(
            (!dtypes.is_empty()).then(|| format!(" for {}", record.attrs.describe(&dtypes))),
        );
        problem.extend(request.map(|device| format!(" on device {device}")));
        Err(Error::value(problem))
    }
}

/// The registered devices, best first.
fn devices() -> Vec<&'static str> {
    let mut devices: Vec<_> = inventory::iter::<Device>().collect();
    devices.sort_unstable_by_key(|device| (Reverse(device.priority), device.name));
    devices.into_iter().map(|device| device.name).collect()
}

/// The device in a request such as `CPU`, `/cpu:0` or `/job:worker/device:CPU:0`, if any.
pub(super) fn device_name(request: &str) -> Option<&str> {
    request.split('/').rev().find_map(|part| {
        let name = part.strip_prefix("device:").unwrap_or(part).split(':').next()?;
        (!["", "*", "job", "replica", "task"].contains(&name)).then_some(name)
    })
}
