opwright::register_op! {
    REGISTER_OP("Norm").Attr("eps: float = 1e-60");
    REGISTER_OP("Mix").Attr("eps: float = 1e-40").Attr("weights: list(float) = [0.0]");
    REGISTER_OP("Exact").Attr("eps: double").Attr("strides: list(int) = [1]").Require("eps > 1e-70 && strides[0] >= 1");
}

fn main() {
    let _ = opwright::op!(Mix { eps: 1e-60 });
    let _ = opwright::op!(Mix { weights: [0.5, 1e-60] });
    let _ = opwright::op!(Exact { eps: 1e-60 });
    let _ = opwright::op!(Exact { eps: 1e-80 });
    let _ = opwright::op!(Exact { eps: 1.0, strides: [0, 2] });
}
