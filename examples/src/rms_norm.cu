// `RmsNorm` for the element type T, which is a dtype's name in the spec.

using size = unsigned long long;

// The run-time compiler has no headers, so the 16-bit floats are declared here.
struct half {
    unsigned short bits;
    half() = default;
    __device__ half(float x) { asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x)); }
    __device__ operator float() const {
        float x;
        asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
        return x;
    }
};

struct bfloat16 {
    unsigned short bits;
    bfloat16() = default;
    __device__ bfloat16(float x) {
        unsigned wide = __float_as_uint(x);
        bits = x == x ? (wide + 0x7fff + (wide >> 16 & 1)) >> 16 : 0x7fc0;
    }
    __device__ operator float() const { return __uint_as_float(unsigned(bits) << 16); }
};

using Acc = decltype(T() + 0.0f);

// So many elements are moved at once.
template <int N> struct alignas(N * sizeof(T)) Pack {
    T at[N];
};

__device__ Acc warp_sum(Acc value) {
    for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(~0u, value, step);
    return value;
}

// Each thread gets the sum over its block.
__device__ Acc block_sum(Acc value) {
    __shared__ Acc of_warp[32];
    value = warp_sum(value);
    __syncthreads();
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(threadIdx.x % 32 < blockDim.x / 32 ? of_warp[threadIdx.x % 32] : 0);
}

template <int N> __device__ Acc one_row(const T *row, const T *weight, T *result, size d, Acc eps) {
    auto x = (const Pack<N> *)row, w = (const Pack<N> *)weight;
    Acc squares = 0;
    for (size i = threadIdx.x; i < d / N; i += blockDim.x) {
        Pack<N> values = x[i];
        for (Acc value : values.at) squares += value * value;
    }
    Acc rstd = 1 / sqrt(block_sum(squares) / d + eps);
    for (size i = threadIdx.x; i < d / N; i += blockDim.x) {
        Pack<N> values = x[i], factors = (w ? w : x)[i];
        for (int k = 0; k < N; k++) values.at[k] = Acc(values.at[k]) * rstd * (w ? Acc(factors.at[k]) : 1);
        ((Pack<N> *)result)[i] = values;
    }
    return rstd;
}

extern "C" __global__ void rms_norm(const T *x, const T *weight, T *y, Acc *rstd, size rows, size d, double eps) {
    bool is_aligned = (size(x) | size(weight) | size(y) | d * sizeof(T)) % 16 == 0;
    for (size row = blockIdx.x; row < rows; row += gridDim.x) {
        Acc scale = is_aligned ? one_row<16 / sizeof(T)>(x + row * d, weight, y + row * d, d, eps)
                               : one_row<1>(x + row * d, weight, y + row * d, d, eps);
        if (threadIdx.x == 0) rstd[row] = scale;
    }
}
