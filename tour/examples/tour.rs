//! From a spec block to a typed op that infers its shapes, runs, and prints its Python stub.
//!
//! The spec and its kernel are in `codegen-tests/src/lib.rs`.

use codegen_tests::BagPool;
use op_spec::{emit, print};
use opwright::ndarray::array;
use opwright::{Op, Result, op};

fn main() -> Result<()> {
    println!("The spec:\n\n{}\n", print::chain(BagPool::INFO.def, None));

    // `max_bag: 0`, `scale: -1.0` or `mode: "max"` would not compile.
    let pool = op!(BagPool { mode: "mean", max_bag: 2 })?;
    println!("The op: {pool:?}");
    println!(
        "Inferred for a table [10, 2] and ids [?, 2]: {}",
        pool.infer_shapes([10, 2], [None, Some(2)])?
    );

    let table = array![[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]];
    let mut kernel = pool.kernel()?;
    println!("Pooled:\n{}", kernel.run(&table, &array![[0, 1], [1, 2]])?);
    if let Err(error) = kernel.run(&table, &array![[0, 1, 2]]) {
        println!("A bag too large: {error}");
    }

    println!("\nThe Python stub:\n\n{}", emit::python::stub(&[BagPool::INFO.def]));
    Ok(())
}
