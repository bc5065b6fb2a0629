opwright::register_op! {
    REGISTER_OP("Sampler").Attr("num_sampled: int").Attr("range_max: int").Attr("seed: int = 0");
}

fn main() {
    let _ = opwright::op!(Sampler { range_max: 10 });
    let _ = Sampler::builder().num_sampled(1).build();
    let _ = opwright::op!(Sampler { num_sampled: 1, range_max: 10, sede: 1 });
}
