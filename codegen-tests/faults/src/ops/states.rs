//! Ops that mishandle a state or a `Ref`.

use std::sync::atomic::{AtomicI64, Ordering};

use opwright::{Kernel, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::IS_FAULTY;

opwright::register_op! {
    /// It updates some rows before it finds a bad id.
    REGISTER_OP("Bump").Input("counts: Ref(int64[rows])").Input("ids: int64[n]");
    /// It counts a call that it then refuses.
    REGISTER_OP("Budget").Input("cost: float[]").Output("calls: int64[]").SetIsStateful();
    /// It leaves a field out of its saved state.
    REGISTER_OP("Delay").Input("x: float[]").Output("y: float[]").SetIsStateful();
    /// It keeps its count beside its tables.
    REGISTER_OP("Ticket").Output("number: int64[]").SetIsStateful();
}

kernels! {
    Bump in bump(self, it: Inputs) {
        let rows = 0..it.counts.len() as i64;
        ensure!(IS_FAULTY || it.ids.iter().all(|id| rows.contains(id)), "an id is out of range");
        for id in it.ids {
            ensure!(rows.contains(id), "there is no row {id}");
            it.counts[*id as usize] += 1;
        }
    }
}

#[derive(Default)]
pub struct Tables(AtomicI64);

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    count: i64,
    kept: f32,
    #[serde(skip)]
    lost: f32,
}

impl<O: opwright::Op> Kernel<O> for Tables {
    type State = State;

    fn new(_: &O) -> Result<(Self, State)> {
        Ok(Default::default())
    }
}

impl budget::Run for Tables {
    fn run(&self, state: &mut State, it: budget::Inputs, mut out: budget::Buffers) -> Result<()> {
        let is_valid = it.cost[()] >= 0.0;
        state.count += i64::from(is_valid || IS_FAULTY);
        ensure!(is_valid, "a cost cannot be negative");
        out.calls[()] = state.count;
        Ok(())
    }
}
opwright::register_kernel!(Budget => Tables);

impl delay::Run for Tables {
    fn run(&self, state: &mut State, it: delay::Inputs, mut out: delay::Buffers) -> Result<()> {
        let last = if IS_FAULTY { &mut state.lost } else { &mut state.kept };
        out.y[()] = std::mem::replace(last, it.x[()]);
        Ok(())
    }
}
opwright::register_kernel!(Delay => Tables);

impl ticket::Run for Tables {
    fn run(&self, state: &mut State, mut out: ticket::Buffers) -> Result<()> {
        state.count += 1;
        out.number[()] =
            if IS_FAULTY { self.0.fetch_add(1, Ordering::Relaxed) } else { state.count };
        Ok(())
    }
}
opwright::register_kernel!(Ticket => Tables);
