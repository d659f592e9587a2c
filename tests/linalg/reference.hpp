// Matrices in float64 on the host, the test matrices, and LAPACK's measures of a good factorization.
#pragma once

#include <support/gpu.hpp>
#include <texelate/core/text.hpp>

#include <numbers>

namespace la = tx::linalg;

namespace test {

using Floats = tx::Array<float>;

/// Whether to run the sizes and combinations that take minutes on a software renderer.
inline bool full() { return std::getenv("TEXELATE_TEST_FULL") != nullptr; }

/// Whether this is one of the runs that repeat the suite, under OpenGL 4.1 or with small pages.
inline bool repeat_run() { return paged() || std::getenv("MESA_GL_VERSION_OVERRIDE") != nullptr; }

/// Each new shader costs a software renderer about 0.1 s, and the suite needs hundreds. So unless the run is full, the
/// runs that repeat it take only the cases without this mark.
inline doctest::skip once_a_back_end() { return doctest::skip(!full() && repeat_run()); }

struct Matrix {
    Matrix(int row_count, int column_count) : rows(row_count), columns(column_count), values(rows * columns) {}
    /// A vector becomes one column.
    Matrix(const Floats& a)
        : Matrix(static_cast<int>(a.shape()[0]), a.rank() == 1 ? 1 : static_cast<int>(a.shape()[1])) {
        const std::vector<float> given = a.to_vector();
        values.assign(given.begin(), given.end());
    }
    template <class F> Matrix(int row_count, int column_count, const F& element) : Matrix(row_count, column_count) {
        for (int k = 0; k < rows * columns; ++k) values[k] = element(k / columns, k % columns);
    }

    double operator()(int i, int j) const { return values[i * columns + j]; }
    Floats upload() const { return gpu().upload(values, {rows, columns}); }
    Matrix t() const {
        return {columns, rows, [&](int i, int j) { return (*this)(j, i); }};
    }
    /// The values that float32 can hold, times a factor.
    Matrix rounded(double factor = 1) const {
        return {rows, columns, [&](int i, int j) { return static_cast<float>((*this)(i, j) * factor); }};
    }
    /// The largest sum of magnitudes in a column, or NaN.
    double norm() const {
        double largest = 0;
        for (int j = 0; j < columns; ++j) {
            double total = 0;
            for (int i = 0; i < rows; ++i) total += std::abs((*this)(i, j));
            if (std::isnan(total) || total > largest) largest = total;
        }
        return largest;
    }

    int rows;
    int columns;
    std::vector<double> values;
};

inline Matrix operator*(const Matrix& a, const Matrix& b) {
    REQUIRE(a.columns == b.rows);
    Matrix c(a.rows, b.columns);
    for (int i = 0; i < a.rows; ++i) {
        for (int k = 0; k < a.columns; ++k) {
            const double factor = a(i, k);
            const double* from = b.values.data() + k * b.columns;
            double* to = c.values.data() + i * b.columns;
            for (int j = 0; j < b.columns; ++j) to[j] += factor * from[j];
        }
    }
    return c;
}

inline Matrix operator-(const Matrix& a, const Matrix& b) {
    REQUIRE((a.rows == b.rows && a.columns == b.columns));
    return {a.rows, a.columns, [&](int i, int j) { return a(i, j) - b(i, j); }};
}

inline Matrix identity(int n) {
    return {n, n, [](int i, int j) { return i == j; }};
}

inline Matrix diagonal(int rows, int columns, const std::vector<double>& values) {
    return {rows, columns, [&](int i, int j) { return i == j ? values[i] : 0; }};
}

inline Matrix random(int rows, int columns, unsigned seed = 1) {
    const std::vector<float> values = uniform(rows * columns, seed, -1, 1);
    return {rows, columns, [&](int i, int j) { return values[i * columns + j]; }};
}

/// The first columns of a dense orthogonal matrix: a sine transform after a random reflection.
inline Matrix orthonormal(int n, int columns, unsigned seed) {
    const double unit = std::numbers::pi / (n + 1);
    const Matrix sines(n, columns,
                       [&](int i, int j) { return std::sqrt(2.0 / (n + 1)) * std::sin(unit * (i + 1) * (j + 1)); });
    const Matrix v = random(n, 1, seed);
    const Matrix overlaps = v.t() * sines;
    const double squares = (v.t() * v)(0, 0);
    return {n, columns, [&](int i, int j) { return sines(i, j) - 2 * v(i, 0) * overlaps(0, j) / squares; }};
}

/// `count` values that fall geometrically from 1 to 1 / condition.
inline std::vector<double> spectrum(int count, double condition) {
    std::vector<double> values(count);
    for (int i = 0; i < count; ++i) values[i] = std::pow(condition, -i / std::max(count - 1.0, 1.0));
    return values;
}

/// A matrix with the given singular values, or if the seeds are equal, eigenvalues.
inline Matrix with_spectrum(int rows, int columns, const std::vector<double>& values, unsigned right_seed = 3) {
    const int k = static_cast<int>(values.size());
    return (orthonormal(rows, k, 2) * diagonal(k, k, values) * orthonormal(columns, k, right_seed).t()).rounded();
}

enum class Kind { random, ill_conditioned, rank_deficient, ones, zero, tiny, huge };

struct Case {
    int rows;
    int columns;
    Kind kind;

    std::string name() const { return tx::concat(rows, " x ", columns, " of kind ", static_cast<int>(kind)); }
    bool singular() const {
        return kind == Kind::zero || (rows > 1 && (kind == Kind::rank_deficient || kind == Kind::ones));
    }
    Matrix matrix(bool symmetric = false) const {
        const int k = std::min(rows, columns);
        if (kind == Kind::ones || kind == Kind::zero)
            return {rows, columns, [&](int, int) { return kind == Kind::ones; }};
        if (kind == Kind::ill_conditioned) return with_spectrum(rows, columns, spectrum(k, 1e6), symmetric ? 2 : 3);
        if (kind == Kind::rank_deficient)
            return with_spectrum(rows, columns, spectrum((k + 1) / 2, 10), symmetric ? 2 : 3);
        const Matrix a = random(rows, columns).rounded(kind == Kind::tiny ? 1e-30 : kind == Kind::huge ? 1e30 : 1);
        return {rows, columns, [&](int i, int j) { return symmetric && i < j ? a(j, i) : a(i, j); }};
    }
};

/// Every kind at 7 x 7, two rectangles and a square of the given side; in a full run, every kind at every size.
inline std::vector<Case> cases(bool square_only, int side = 7) {
    std::vector<Case> result;
    const auto add = [&](int rows, int columns, std::initializer_list<Kind> kinds) {
        for (const Kind kind : kinds)
            if (rows == columns || !square_only) result.push_back({rows, columns, kind});
    };
    const auto add_all = [&](int rows, int columns) {
        add(rows, columns,
            {Kind::random, Kind::ill_conditioned, Kind::rank_deficient, Kind::ones, Kind::zero, Kind::tiny,
             Kind::huge});
    };
    if (paged() && !full()) return {{131, 131, Kind::random}}; // Just over a page.
    add_all(7, 7);
    add(7, 5, {Kind::rank_deficient});
    add(5, 7, {Kind::ill_conditioned});
    if (side > 7) add(side, side, {Kind::random});
    if (!full()) return result;
    add(131, 131, {Kind::random});
    for (const int n : {1, 2, 3, 4, 31, 32, 33, 64}) add_all(n, n);
    for (const auto& shape : {std::pair{1, 9}, {9, 1}, {70, 35}, {35, 70}}) add_all(shape.first, shape.second);
    for (const auto& shape : {std::pair{257, 257}, {257, 65}, {65, 257}})
        add(shape.first, shape.second, {Kind::random, Kind::ill_conditioned, Kind::rank_deficient});
    return result;
}

/// LAPACK's test: error / (n * scale * unit roundoff) must be below 30.
inline void check_ratio(const char* what, const Matrix& error, int n, double scale) {
    const double size = error.norm();
    const double ratio = size == 0 ? 0 : size / (n * scale * 0x1p-24);
    CHECK_MESSAGE(ratio < 30, std::string(what), " has a scaled residual of ", ratio);
}

inline void check_orthonormal(const char* what, const Matrix& q) {
    check_ratio(what, q.t() * q - identity(q.columns), q.rows, 1);
}

inline void check_triangular(const Matrix& a, bool lower) {
    CHECK(Matrix(a.rows, a.columns, [&](int i, int j) { return (lower ? i < j : i > j) ? a(i, j) : 0; }).norm() == 0);
}

} // namespace test
