opwright::register_op! {
    REGISTER_OP("NoColon").Attr("taps int");
    REGISTER_OP("OpenShape").Input("x: float[n, 3");
    REGISTER_OP("NoDot") Input("x: float");
    REGISTER_OP("Misspelt").Ouput("y: float");
    REGISTER_OP("NotLiteral").Attr(concat!("n: ", "int"));
    REGISTER_OP("Lambda").SetShapeFn([](InferenceContext* c) { return Status::OK(); });
}

fn main() {}
