//! Merges the pieces of a word of any length, in about linear time.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use opwright::tools::prefetch;

use super::merges::NONE;

/// A piece in a linked list. A link past either end is out of range.
#[derive(Clone, Copy)]
struct Node {
    piece: i32,
    /// What it and the next piece join to.
    joined: i32,
    previous: u32,
    next: u32,
}

struct Chain<Join> {
    nodes: Vec<Node>,
    /// Each joined id has its own queue of positions, so that the word is swept from left to right
    /// and the queue in use stays small.
    queues: BTreeMap<i32, BinaryHeap<Reverse<u32>>>,
    join: Join,
}

/// Makes at most `most` merges. A merged piece takes its left part's place, and `NONE` its right's.
pub(super) fn merge(pieces: &mut [i32], most: usize, join: impl Fn(i32, i32) -> i32) {
    let node = |(at, &piece): (u32, _)| Node {
        piece,
        joined: NONE,
        previous: at.wrapping_sub(1),
        next: at + 1,
    };
    let nodes = (0..).zip(&*pieces).map(node).collect();
    let mut chain = Chain { nodes, queues: BTreeMap::new(), join };
    (0..pieces.len() as u32).for_each(|at| chain.offer(at));
    for _ in 0..most {
        let Some(at) = chain.take_lowest() else { break };
        chain.merge_with_next(at);
    }
    pieces.iter_mut().zip(chain.nodes).for_each(|(piece, node)| *piece = node.piece);
}

impl<Join: Fn(i32, i32) -> i32> Chain<Join> {
    /// Queues a piece, if there is one at `at` and it joins the next.
    fn offer(&mut self, at: u32) {
        let Some(&Node { piece, next, .. }) = self.nodes.get(at as usize) else { return };
        let joined =
            self.nodes.get(next as usize).map_or(NONE, |next| (self.join)(piece, next.piece));
        self.nodes[at as usize].joined = joined;
        if joined != NONE {
            self.queues.entry(joined).or_default().push(Reverse(at));
        }
    }

    fn take_lowest(&mut self) -> Option<u32> {
        loop {
            let mut lowest = self.queues.first_entry()?;
            let first = lowest.get_mut().pop();
            if let Some(&Reverse(second)) = lowest.get().peek() {
                prefetch(std::ptr::slice_from_raw_parts(
                    self.nodes.as_ptr().wrapping_add(second as usize).cast::<u8>(),
                    1,
                ));
            }
            match first {
                // A neighbour may have merged with another since this was queued.
                Some(Reverse(at)) if self.nodes[at as usize].joined == *lowest.key() => {
                    return Some(at);
                }
                Some(_) => {}
                None => drop(lowest.remove()),
            }
        }
    }

    fn merge_with_next(&mut self, at: u32) {
        let left = self.nodes[at as usize];
        let right = &mut self.nodes[left.next as usize];
        let next = right.next;
        (right.piece, right.joined) = (NONE, NONE);
        self.nodes[at as usize] = Node { piece: left.joined, next, ..left };
        if let Some(after) = self.nodes.get_mut(next as usize) {
            after.previous = at;
        }
        self.offer(left.previous);
        self.offer(at);
    }
}
