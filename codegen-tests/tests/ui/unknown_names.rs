opwright::register_op! {
    /// Pools.
    REGISTER_OP("Pool")
        .Input("table: U[rows, dim]")
        .Input("parts: M * float")
        .Input("ids: int64[batch]")
        .Output("pooled: T[bacth, dim]")
        .Attr("T: type");

    /// Counts.
    ///
    /// tabel: The rows.
    REGISTER_OP("Count").Input("table: float");
}

fn main() {}
