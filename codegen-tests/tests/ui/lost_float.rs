opwright::register_op! {
    REGISTER_OP("Norm").Attr("eps: float = 1e-60");
    REGISTER_OP("Mix").Attr("eps: float = 1e-40").Attr("weights: list(float) = [0.0]");
}

fn main() {
    let _ = opwright::op!(Mix { eps: 1e-60 });
    let _ = opwright::op!(Mix { weights: [0.5, 1e-60] });
}
