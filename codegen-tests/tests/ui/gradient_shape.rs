opwright::register_op! {
    REGISTER_OP("Square").Input("x: double[n, d]").Output("y: double[n, d]").Gradient("SquareGrad");

    REGISTER_OP("SquareGrad")
        .Input("x: double[n, d]")
        .Input("grad_y: double[n, d]")
        .Output("grad_x: double[d, n]");
}

fn main() {}
