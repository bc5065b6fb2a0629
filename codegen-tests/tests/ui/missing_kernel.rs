opwright::register_op! {
    REGISTER_OP("Negate").Input("x: T[n]").Output("y: T[n]").Output("at: acc(T)[?]").Attr("T: realnumbertype");
}
opwright::register_kernel!(Negate);

fn main() {}
