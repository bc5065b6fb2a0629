opwright::register_op! {
    REGISTER_OP("Twice").Input("x: float").Output("x: float");
    REGISTER_OP("Escaped").Attr("lambda: float").Attr("lambda_: float");
    REGISTER_OP("Same");
    REGISTER_OP("Same");
}

fn main() {}
