use codegen_tests::BagPool;
use opwright::graph::Graph;
use opwright::ndarray::array;

fn main() -> opwright::Result<()> {
    let g = Graph::new();
    let table = g.constant(array![[1.0f32]])?;
    opwright::op!(BagPool)?.add_to(&g, table, table)?;
    Ok(())
}
