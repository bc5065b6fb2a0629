opwright::register_op! {
    REGISTER_OP("Filter")
        .Attr("taps: int >= 3 = 2")
        .Attr("mode: {'sum', 'mean'} = 'max'")
        .Attr("rate: float = 0.5f")
        .Attr("gain: float = 0")
        .Require("gain > 0");
}

fn main() {}
