use opwright::{Kernel, Result};

opwright::register_op! {
    REGISTER_OP("Count").Output("calls: int64[]");
}

struct Counter;

impl Kernel<Count> for Counter {
    type State = i64;

    fn new(_: &Count) -> Result<(Self, i64)> {
        Ok((Self, 0))
    }
}

impl count::Run for Counter {
    fn run(&self, calls: &mut i64, mut outputs: count::Buffers) -> Result<()> {
        *calls += 1;
        outputs.calls[()] = *calls;
        Ok(())
    }
}
opwright::register_kernel!(Count => Counter);

fn main() {}
