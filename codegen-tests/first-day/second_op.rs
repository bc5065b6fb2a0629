
opwright::register_op! {
    /// Adds a multiple of one tensor to another.
    REGISTER_OP("Axpy")
        .Input("x: T[..shape]")
        .Input("y: T[..shape]")
        .Output("z: T[..shape]")
        .Attr("T: {int32, int64}")
        .Attr("a: int = 1")
        .Require("a >= -100 && a <= 100");
}

impl<T: axpy::AllowedT> axpy::Run<T> for Axpy {
    fn run(&self, _: &mut (), inputs: axpy::Inputs<T>, mut out: axpy::Buffers<T>) -> Result<()> {
        out.z.assign(&inputs.y);
        out.z.scaled_add(T::from(self.a()).unwrap_or_default(), &inputs.x);
        Ok(())
    }
}
opwright::register_kernel!(Axpy);
