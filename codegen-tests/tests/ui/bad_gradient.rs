opwright::register_op! {
    REGISTER_OP("A").Input("w: optional float").Gradient("AGrad");
    REGISTER_OP("AGrad").Input("w: float").Output("grad_w: float");

    REGISTER_OP("B").Input("w: optional float").Input("v: optional float").Gradient("BGrad");
    REGISTER_OP("BGrad").Input("v: optional float").Output("grad_w: optional float");

    REGISTER_OP("C").Input("t: float[rows, d]").Input("u: float[n]").Input("s: float[]").Gradient("CGrad");
    REGISTER_OP("CGrad").Output("grad_t_rows: int64[?]").Output("grad_u: float[?]").Output("grad_u_rows: float[?]")
        .Output("grad_s: float[]").Output("grad_s_rows: int64[?]");

    REGISTER_OP("D").Input("t: float[rows, d]").Input("ids: int64[n]").Gradient("DGrad");
    REGISTER_OP("DGrad").Input("ids: int64[n]").Output("grad_t: float[n]").Output("grad_t_rows: int64[n]");

    REGISTER_OP("E").Input("x: float[n + 1]").Gradient("EGrad");
    REGISTER_OP("EGrad").Output("grad_x: float[n + 1]").Attr("n: int").Attr("m: int");

    REGISTER_OP("F").Input("t: float").Attr("sparse: bool").Gradient("FGrad");
    REGISTER_OP("FGrad").Output("grad_t: float").Output("grad_t_rows: int64[?]");
}

fn main() {}
