opwright::register_op! {
    REGISTER_OP("Sampler")
        .Input("classes: int64[batch, num_true]")
        .Attr("num_true: itn >= 1")
        .Require("num_true < 100");
}

// The op's users add no errors of their own.
impl sampler::Run for Sampler {
    fn run(&self, _: &mut (), _: sampler::Inputs) -> opwright::Result<()> {
        Ok(())
    }
}

fn main() {
    let _ = opwright::op!(Sampler { num_true: 1 });
}
