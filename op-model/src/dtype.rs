//! TensorFlow's element types.

use std::fmt;

macro_rules! dtypes {
    ($($variant:ident = $number:literal, $name:literal, $enum_name:literal;)*) => {
        /// The element type of a tensor. Discriminants are TensorFlow's `DataType` numbers.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum DType {
            $(#[doc = concat!("`", $name, "`")] $variant = $number,)*
        }

        impl DType {
            /// Every dtype, in TensorFlow's order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name in a spec, such as `float`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The name in a default or a protobuf, such as `DT_FLOAT`.
            pub const fn enum_name(self) -> &'static str {
                match self { $(Self::$variant => $enum_name,)* }
            }
        }
    };
}

dtypes! {
    Float = 1, "float", "DT_FLOAT";
    Double = 2, "double", "DT_DOUBLE";
    Int32 = 3, "int32", "DT_INT32";
    UInt8 = 4, "uint8", "DT_UINT8";
    Int16 = 5, "int16", "DT_INT16";
    Int8 = 6, "int8", "DT_INT8";
    String = 7, "string", "DT_STRING";
    Complex64 = 8, "complex64", "DT_COMPLEX64";
    Int64 = 9, "int64", "DT_INT64";
    Bool = 10, "bool", "DT_BOOL";
    QInt8 = 11, "qint8", "DT_QINT8";
    QUInt8 = 12, "quint8", "DT_QUINT8";
    QInt32 = 13, "qint32", "DT_QINT32";
    BFloat16 = 14, "bfloat16", "DT_BFLOAT16";
    QInt16 = 15, "qint16", "DT_QINT16";
    QUInt16 = 16, "quint16", "DT_QUINT16";
    UInt16 = 17, "uint16", "DT_UINT16";
    Complex128 = 18, "complex128", "DT_COMPLEX128";
    Half = 19, "half", "DT_HALF";
    Resource = 20, "resource", "DT_RESOURCE";
    Variant = 21, "variant", "DT_VARIANT";
    UInt32 = 22, "uint32", "DT_UINT32";
    UInt64 = 23, "uint64", "DT_UINT64";
    Float8E5M2 = 24, "float8_e5m2", "DT_FLOAT8_E5M2";
    Float8E4M3Fn = 25, "float8_e4m3fn", "DT_FLOAT8_E4M3FN";
    Float8E4M3Fnuz = 26, "float8_e4m3fnuz", "DT_FLOAT8_E4M3FNUZ";
    Float8E4M3B11Fnuz = 27, "float8_e4m3b11fnuz", "DT_FLOAT8_E4M3B11FNUZ";
    Float8E5M2Fnuz = 28, "float8_e5m2fnuz", "DT_FLOAT8_E5M2FNUZ";
    Int4 = 29, "int4", "DT_INT4";
    UInt4 = 30, "uint4", "DT_UINT4";
    Int2 = 31, "int2", "DT_INT2";
    UInt2 = 32, "uint2", "DT_UINT2";
    Float4E2M1Fn = 33, "float4_e2m1fn", "DT_FLOAT4_E2M1FN";
}

impl DType {
    /// The dtypes that an array can hold: bool and the numbers.
    pub const ELEMENTS: [Self; 15] = {
        use DType::*;
        [
            Bool, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32, UInt64, Half, BFloat16, Float,
            Double, Complex64, Complex128,
        ]
    };

    /// The dtype that a spec calls `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name {
            "float16" => Some(Self::Half),
            "float32" => Some(Self::Float),
            "float64" => Some(Self::Double),
            _ => Self::ALL.iter().copied().find(|dtype| dtype.name() == name),
        }
    }

    /// The dtype with this name in TensorFlow's `DataType` enum.
    pub fn from_enum_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|dtype| dtype.enum_name() == name)
    }

    /// The dtype with this number in TensorFlow's `DataType` enum.
    pub fn from_number(number: i64) -> Option<Self> {
        Self::ALL.iter().copied().find(|&dtype| dtype as i64 == number)
    }

    /// The members of a category such as `numbertype`, in TensorFlow's order.
    pub fn category(name: &str) -> Option<&'static [Self]> {
        use DType::*;
        Some(match name {
            "realnumbertype" | "realnumerictype" => &[
                Float, Double, Int32, UInt8, Int16, Int8, Int64, BFloat16, UInt16, Half, UInt32,
                UInt64,
            ],
            "quantizedtype" => &[QInt8, QUInt8, QInt32, QInt16, QUInt16],
            "numbertype" | "numerictype" => &[
                Float, Double, Int32, UInt8, Int16, Int8, Complex64, Int64, QInt8, QUInt8, QInt32,
                BFloat16, QInt16, QUInt16, UInt16, Complex128, Half, UInt32, UInt64,
            ],
            _ => return None,
        })
    }

    /// Whether this is a signed integer type of 8 to 64 bits.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Int8 | Self::Int16 | Self::Int32 | Self::Int64)
    }

    /// Whether this is an integer type of 8 to 64 bits.
    pub fn is_integer(self) -> bool {
        self.is_signed() || matches!(self, Self::UInt8 | Self::UInt16 | Self::UInt32 | Self::UInt64)
    }

    /// Whether this is a real floating-point type of 16 to 64 bits.
    pub fn is_float(self) -> bool {
        matches!(self, Self::Half | Self::BFloat16 | Self::Float | Self::Double)
    }

    /// Whether this is a complex type.
    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex64 | Self::Complex128)
    }

    /// Whether tensors of this dtype are plain arrays of numbers or booleans.
    pub fn is_element(self) -> bool {
        self == Self::Bool || self.is_integer() || self.is_float() || self.is_complex()
    }

    /// The dtype in which to sum it, `acc(T)`: `float` for the 16-bit floats, and otherwise itself.
    pub fn acc(self) -> Self {
        if let Self::Half | Self::BFloat16 = self { Self::Float } else { self }
    }

    /// The name of its scalar type in NumPy, if it has one.
    pub fn numpy_name(self) -> Option<&'static str> {
        match self {
            Self::Half => Some("float16"),
            Self::Float => Some("float32"),
            Self::Double => Some("float64"),
            Self::String => Some("object_"),
            Self::BFloat16 => None,
            _ => self.is_element().then(|| self.name()),
        }
    }

    /// PyTorch's name for an element type.
    pub fn torch_name(self) -> &'static str {
        self.numpy_name().unwrap_or(self.name())
    }

    /// Whether every value of `other` is also a value of this dtype.
    pub fn holds(self, other: Self) -> bool {
        use DType::*;
        let directly_held: &[Self] = match self {
            Int16 => &[Int8, UInt8],
            Int32 => &[Int16, UInt16],
            Int64 => &[Int32, UInt32],
            UInt16 => &[UInt8],
            UInt32 => &[UInt16],
            UInt64 => &[UInt32],
            Half | BFloat16 => &[Int8, UInt8],
            Float => &[Half, BFloat16, Int16, UInt16],
            Double => &[Float, Int32, UInt32],
            Complex64 => &[Float],
            Complex128 => &[Complex64, Double],
            _ => &[],
        };
        self == other || directly_held.iter().any(|held| held.holds(other))
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
