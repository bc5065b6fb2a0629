opwright::register_op! {
    REGISTER_OP("A").Input("words: string sorted");
    REGISTER_OP("B").Input("ids: int64[n] in 0..0.5");
    REGISTER_OP("C").Input("ids: int64[n] in 1..1");
    REGISTER_OP("D").Input("ids: int64[n] in 0..=");
    REGISTER_OP("E").Input("id: int64[] sorted");
    REGISTER_OP("F").Input("table: float[rows]").Input("ids: int64[n] in 0..row");
    REGISTER_OP("G").Input("ids: int64[n] < 5");
}

fn main() {}
