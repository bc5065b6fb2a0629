use codegen_tests::BagPool;
use opwright::ndarray::array;

fn main() -> opwright::Result<()> {
    opwright::op!(BagPool)?.kernel()?.run(&array![[1_i32]], &array![[0]])?;
    Ok(())
}
