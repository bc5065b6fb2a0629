//! The specs of the math ops.

opwright::register_op! {
    /// Converts each element to another dtype.
    ///
    /// Integers wrap. A float becomes an integer by dropping its fraction, and saturates, with NaN
    /// as 0. A complex number gives its real part, and whatever is not 0 is true.
    ///
    /// Truncate: Whether a float that loses precision is cut toward zero, not rounded.
    REGISTER_OP("Cast")
        .Input("x: SrcT[..batch]")
        .Output("y: DstT[..batch]")
        .Attr("SrcT: type")
        .Attr("DstT: type")
        .Attr("Truncate: bool = false")
        .SetWritesOutputs();

    /// Computes `x + y`, broadcasting as NumPy does. Integers wrap, and strings are joined.
    REGISTER_OP("Add")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, uint8, int8, int16, int32, int64, complex64, complex128, string}")
        .SetWritesOutputs();

    /// Computes `x + y`, broadcasting as NumPy does. Integers wrap.
    REGISTER_OP("AddV2")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, uint8, uint16, uint32, uint64, int8, int16, int32, int64, complex64, complex128}")
        .SetIsAggregate()
        .SetIsCommutative()
        .SetWritesOutputs();

    /// Computes `x - y`, broadcasting as NumPy does. Integers wrap.
    REGISTER_OP("Sub")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, uint8, int8, uint16, int16, int32, int64, complex64, complex128, uint32, uint64}")
        .SetWritesOutputs();

    /// Computes `x * y`, broadcasting as NumPy does. Integers wrap.
    REGISTER_OP("Mul")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}")
        .SetIsCommutative()
        .SetWritesOutputs();

    /// Computes `x / y`, broadcasting as NumPy does.
    ///
    /// As in TensorFlow, the spec allows integers, but there is no kernel for them.
    REGISTER_OP("RealDiv")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, uint8, int8, uint16, int16, int32, uint32, uint64, int64, complex64, complex128}")
        .SetWritesOutputs();

    /// Takes the larger of `x` and `y`, broadcasting as NumPy does. A NaN in either gives NaN.
    REGISTER_OP("Maximum")
        .Input("x: T[..a]")
        .Input("y: T[..b]")
        .Output("z: T[..broadcast(a, b)]")
        .Attr("T: {bfloat16, half, float, double, int8, uint8, int16, uint16, int32, uint32, int64, uint64}")
        .SetWritesOutputs();
}
