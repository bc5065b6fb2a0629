opwright::register_op! {
    REGISTER_OP("A").Input("xs: optional N * float").Attr("N: int");
    REGISTER_OP("B").Input("x: float").Output("y: optional float");
    REGISTER_OP("C").Input("a: optional float").Input("b: optional float").Output("y: optional float");
    REGISTER_OP("D").Input("w: optional float[d]").Output("y: float[d]");
    REGISTER_OP("E").Input("w: optional T").Attr("T: {float, double}");
    REGISTER_OP("F").Input("x: acc(half)").Input("xs: acc(Ts)").Attr("Ts: list(type)");
    REGISTER_OP("G").Input("x: float").Saved("mask: bool");
}

fn main() {}
