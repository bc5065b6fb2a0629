use codegen_tests::BagPool;
use opwright::op;

opwright::register_op! {
    REGISTER_OP("Sampler")
        .Attr("unique: bool = true")
        .Attr("num_sampled: int")
        .Attr("range_max: int")
        .Attr("strides: list(int) >= 2 = [1, 1]")
        .Require("!unique || num_sampled <= range_max");
}

const NONE: i64 = 0;

fn main() {
    let _ = op!(BagPool { max_bag: 0, scale: -1.0, mode: "max" });
    let _ = op!(BagPool { max_bag: const { NONE - 1 } });
    let _ = op!(Sampler { num_sampled: 20, range_max: 10, strides: [1] });
    let _ = op!(BagPool { max_bag: 1, max_bag: 2 });
}
