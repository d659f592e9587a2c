// Stacks of complex matrices on the host, in more than double precision, and LAPACK's measures for every type.
#pragma once

#include <support/gpu.hpp>
#include <texelate/core/text.hpp>
#include <texelate/linalg.hpp>

namespace la = tx::linalg;

namespace test {

using tx::AnyArray, tx::DType;
using Value = std::complex<long double>;

/// Each type costs a software renderer hundreds of shaders, so the modes share them out unless the run is full.
inline std::vector<DType> types() {
    if (std::getenv("TEXELATE_TEST_FULL")) return {DType::float32, DType::float64, DType::complex64, DType::complex128};
    if (std::getenv("MESA_GL_VERSION_OVERRIDE")) return {DType::float64, DType::complex64};
    return {paged() ? DType::complex128 : DType::float32};
}

inline bool is_complex(DType dtype) { return tx::detail::is_complex(dtype); }
inline double epsilon(DType dtype) { return tx::detail::has_doubles(dtype) ? 0x1p-52 : 0x1p-23; }
/// A scale whose square is far outside the type's range.
inline double huge(DType dtype) { return tx::detail::has_doubles(dtype) ? 0x1p1000 : 0x1p100; }

struct Matrix {
    template <class F>
    Matrix(int row_count, int column_count, const F& element) : rows(row_count), columns(column_count) {
        for (int k = 0; k < rows * columns; ++k) values.emplace_back(element(k / columns, k % columns));
    }

    Value operator()(int i, int j) const { return values[i * columns + j]; }
    /// The conjugate transpose.
    Matrix h() const {
        return {columns, rows, [&](int i, int j) { return std::conj((*this)(j, i)); }};
    }
    /// The largest sum of magnitudes in a column, or NaN.
    long double norm() const {
        long double largest = 0;
        for (int j = 0; j < columns; ++j) {
            long double total = 0;
            for (int i = 0; i < rows; ++i) total += std::abs((*this)(i, j));
            if (std::isnan(total) || total > largest) largest = total;
        }
        return largest;
    }

    int rows;
    int columns;
    std::vector<Value> values;
};
using Stack = std::vector<Matrix>;

inline Matrix operator*(const Matrix& a, const Matrix& b) {
    REQUIRE(a.columns == b.rows);
    return {a.rows, b.columns, [&](int i, int j) {
                Value total = 0;
                for (int k = 0; k < a.columns; ++k) total += a.values[i * a.columns + k] * b.values[k * b.columns + j];
                return total;
            }};
}
inline Matrix operator*(Value factor, const Matrix& a) {
    return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}
inline Matrix operator-(const Matrix& a, const Matrix& b) {
    REQUIRE((a.rows == b.rows && a.columns == b.columns));
    return {a.rows, a.columns, [&](int i, int j) { return a(i, j) - b(i, j); }};
}

inline Matrix identity(int n) {
    return {n, n, [](int i, int j) { return i == j; }};
}
inline Matrix diagonal(const Matrix& row) {
    return {row.columns, row.columns, [&](int i, int j) { return i == j ? row(0, j) : 0; }};
}

inline Matrix random(DType dtype, int rows, int columns, unsigned seed) {
    const std::vector<float> parts = uniform(2 * rows * columns, seed, -1, 1);
    const auto part = [&](int k) { return parts[k] / 1.1L; }; // So that it takes every digit.
    return {rows, columns, [&](int i, int j) {
                return Value(part(2 * (i * columns + j)), is_complex(dtype) ? part(2 * (i * columns + j) + 1) : 0);
            }};
}

/// Random, tiny and huge matrices, and unless they must be `regular`, one of rank 2 and one of zeros.
inline Stack kinds(DType dtype, int rows, int columns, bool regular = false) {
    Stack stack{random(dtype, rows, columns, 1), (1 / huge(dtype)) * random(dtype, rows, columns, 2),
                huge(dtype) * random(dtype, rows, columns, 3)};
    if (!regular) stack.insert(stack.end(), {random(dtype, rows, 2, 4) * random(dtype, 2, columns, 5), 0 * stack[0]});
    return stack;
}

template <class T> AnyArray upload_as(const std::vector<Value>& values, const tx::Shape& shape) {
    if constexpr (std::floating_point<T>) {
        std::vector<T> reals(values.size());
        std::ranges::transform(values, reals.begin(), [](const Value& z) { return static_cast<T>(z.real()); });
        return gpu().upload_as<T>(reals, shape);
    } else {
        return gpu().upload_as<T>(values, shape);
    }
}

inline AnyArray upload(DType dtype, const Stack& stack) {
    std::vector<Value> values;
    for (const Matrix& a : stack) values.insert(values.end(), a.values.begin(), a.values.end());
    const tx::Shape shape{stack.size(), stack[0].rows, stack[0].columns};
    if (dtype == DType::float32) return upload_as<float>(values, shape);
    if (dtype == DType::float64) return upload_as<double>(values, shape);
    if (dtype == DType::complex64) return upload_as<std::complex<float>>(values, shape);
    return upload_as<std::complex<double>>(values, shape);
}

template <class T> std::vector<Value> values_as(const AnyArray& x) {
    const std::vector<T> values = tx::Array<T>(x).to_vector();
    return {values.begin(), values.end()};
}

/// The matrices of a stack, which must have the given type. Vectors and numbers become matrices of one row.
inline Stack download(DType dtype, const AnyArray& x) {
    REQUIRE(x.dtype() == dtype);
    const std::vector<Value> values = dtype == DType::int32       ? values_as<std::int32_t>(x)
                                      : dtype == DType::float32   ? values_as<float>(x)
                                      : dtype == DType::float64   ? values_as<double>(x)
                                      : dtype == DType::complex64 ? values_as<std::complex<float>>(x)
                                                                  : values_as<std::complex<double>>(x);
    const int rows = x.rank() > 2 ? static_cast<int>(x.shape()[1]) : 1;
    const int columns = x.rank() > 1 ? static_cast<int>(x.shape()[-1]) : 1;
    Stack stack;
    for (int m = 0; m < x.shape()[0]; ++m)
        stack.emplace_back(rows, columns, [&](int i, int j) { return values[(m * rows + i) * columns + j]; });
    return stack;
}
inline Stack download_real(DType dtype, const AnyArray& x) { return download(tx::detail::part_type(dtype), x); }

/// LAPACK's test: error / (n * scale * unit roundoff) must be below 30.
inline void check_ratio(const char* what, DType dtype, const Matrix& error, int n, long double scale) {
    const long double size = error.norm();
    const long double ratio = size == 0 ? 0 : size / (n * scale * epsilon(dtype) / 2);
    CHECK_MESSAGE(ratio < 30, std::string(what), " has a scaled residual of ", ratio, " in ", tx::to_text(dtype));
}

inline void check_orthonormal(const char* what, DType dtype, const Matrix& q) {
    check_ratio(what, dtype, q.h() * q - identity(q.columns), q.rows, 1);
}

inline void check_upper(const Matrix& a) {
    CHECK(Matrix(a.rows, a.columns, [&](int i, int j) { return i > j ? a(i, j) : 0; }).norm() == 0);
}

/// The matrix whose column j is column order(j) of the identity, after checking that each occurs once.
inline Matrix permutation(const Matrix& order) {
    const Matrix p(order.columns, order.columns, [&](int i, int j) { return order(0, j) == Value(i); });
    CHECK((p * p.h() - identity(p.rows)).norm() == 0);
    return p;
}

/// Calls check(dtype, matrices) for each type, and each stack that stacks(dtype) gives.
template <class Stacks, class Check> void for_each_stack(const Stacks& stacks, const Check& check) {
    for (const DType dtype : types()) {
        for (const Stack& stack : stacks(dtype)) {
            INFO(tx::concat(stack.size(), " of ", stack[0].rows, " x ", stack[0].columns, " in ", dtype));
            check(dtype, upload(dtype, stack));
        }
    }
}

} // namespace test
