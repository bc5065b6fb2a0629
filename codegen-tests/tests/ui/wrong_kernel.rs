use opwright::Result;

opwright::register_op! {
    REGISTER_OP("Scale").Input("x: float[n]").Output("y: float[n]");
    REGISTER_OP("Negate").Input("x: T[n]").Output("y: T[n]").Attr("T: {float, double}");
}

impl scale::Run for Scale {
    fn run(&self, _: &mut (), _: &[f32], _: scale::Buffers) -> Result<()> {
        Ok(())
    }
}

// Only one of the two dtypes.
impl negate::Run<f32> for Negate {
    fn run(&self, _: &mut (), _: negate::Inputs<f32>, _: negate::Buffers<f32>) -> Result<()> {
        Ok(())
    }
}
opwright::register_kernel!(Negate);

fn main() {}
