opwright::register_op! {
    REGISTER_OP("A").Input("x: float[n / 2]");
    REGISTER_OP("B").Input("x: float[n]").Output("y: float[ceildiv(n, 2)]");
    REGISTER_OP("C").Input("x: float[n]").Output("y: float[if(n > 1, n)]").Output("z: float[max(n)]");
    REGISTER_OP("D").Output("y: float[stride[0]]").Output("z: float[strides]").Attr("strides: list(int)");
    REGISTER_OP("E").Input("x: float[..a]").Output("y: float[..broadcast(a)]").Output("z: float[..broadcast(a, c)]");
    REGISTER_OP("F").Input("x: float[? <= 4]");
}

fn main() {}
