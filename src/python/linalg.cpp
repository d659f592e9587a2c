// Dense and sparse linear algebra.
#include "bindings.hpp"

#include <chrono>
#include <map>

namespace tx::python {
namespace {

using Floats = Array<float>;
using Product = Callback<Floats(Floats)>;
using linalg::CsrMatrix;
using linalg::Operator;

/// A Python function of a vector, which the solver calls without the GIL. Its caller keeps it alive.
Operator::Function calling(nb::handle function) {
    return [function](const Floats& x) {
        const WithGil acquired;
        return nb::cast<Floats>(function(x));
    };
}

/// The same operator, which now and then lets Ctrl-C through.
Operator interruptible(const Operator& a) {
    using Clock = std::chrono::steady_clock;
    auto apply = [a, due = Clock::now()](const Floats& x) mutable {
        if (Clock::now() > due) {
            check_signals();
            due = Clock::now() + std::chrono::milliseconds(50);
        }
        return a(x);
    };
    const Operator::Function transposed = [a](const Floats& x) { return a.transposed(x); };
    return {a.shape(), apply, a.has_transposed() ? transposed : nullptr};
}

auto solve_named(const std::string& method, const Operator& a, const Floats& b, double rtol, double atol,
                 std::optional<std::int64_t> max_iterations, const std::optional<Floats>& x0,
                 const std::optional<Operator>& preconditioner, int restart, int degree) {
    static const std::map<std::string, decltype(&linalg::cg)> methods{
        {"cg", linalg::cg},       {"bicg", linalg::bicg}, {"bicgstab", linalg::bicgstab},
        {"cgs", linalg::cgs},     {"qmr", linalg::qmr},   {"bicgstab_l", linalg::bicgstab_l},
        {"gmres", linalg::gmres}, {"lsqr", linalg::lsqr}, {"tfqmr", linalg::tfqmr}};
    const linalg::SolverOptions options{rtol, atol, max_iterations, x0, preconditioner, restart, degree};
    const linalg::Solution s = methods.at(method)(interruptible(a), b, options);
    return std::tuple{s.x, s.residual, s.relative_residual, s.iterations, to_text(s.stop), s.converged()};
}

} // namespace

void bind_linalg(nb::module_& module) {
    def(module, "matmul", [](const Floats& a, const Floats& b) { return linalg::matmul(a, b); });
    def(module, "pairwise_distances", [](const Floats& a, const Floats& b, std::string_view metric) {
        return linalg::pairwise_distances(a, b, som::parse<Metric>(metric));
    });
    def(module, "nearest", [](const Floats& samples, const Floats& nodes, std::string_view metric, bool gaps) {
        return nearest(samples, nodes, {som::parse<Metric>(metric), {}, gaps});
    });
    def(module, "solve_triangular",
        [](const Floats& a, const Floats& b, bool lower, bool transpose, bool unit_diagonal) {
            return linalg::solve_triangular(a, b, {lower, transpose, unit_diagonal});
        });
    def(module, "lu", &linalg::lu);
    def(module, "lu_solve",
        [](const Array<std::int32_t>& permutation, const Floats& l, const Floats& u, const Floats& b) {
            return linalg::lu_solve({permutation, l, u}, b);
        });
    def(module, "qr", &linalg::qr);
    def(module, "svd", &linalg::svd);
    def(module, "eigh", &linalg::eigh);
    def(module, "slogdet", &linalg::slogdet);
    def(module, "cholesky", &linalg::cholesky);
    def(module, "solve", &linalg::solve);
    def(module, "inv", &linalg::inv);
    def(module, "det", &linalg::det);
    def(module, "eigvalsh", &linalg::eigvalsh);
    def(module, "svdvals", &linalg::svdvals);
    def(module, "pinv", &linalg::pinv);
    def(module, "matrix_rank", &linalg::matrix_rank);
    def(module, "lstsq", &linalg::lstsq);

    nb::class_<CsrMatrix> csr(module, "Csr");
    csr.def("shape", [](const CsrMatrix& a) { return a.shape().lengths(); });
    csr.def("parts", [](const CsrMatrix& a) { return std::tuple(a.values(), a.columns(), a.offsets()); });
    def(csr, "diagonal", &CsrMatrix::diagonal);
    def(csr, "to_dense", &CsrMatrix::to_dense);
    def(csr, "transpose", [](const CsrMatrix& a) { return matrix_transpose(a); });
    def(csr, "matmul", [](const CsrMatrix& a, const Floats& x) { return matmul(a, x); });
    def(csr, "operator", [](const CsrMatrix& a) { return Operator(a); });
    def(nb::class_<Operator>(module, "Operator"), "apply", &Operator::operator());
    def(module, "csr",
        [](const Context& gpu, const Shape& shape, const Input<std::int32_t>& offsets,
           const Input<std::int32_t>& columns, const Input<float>& values) {
            return CsrMatrix(gpu, shape, span_of(offsets), span_of(columns), span_of(values));
        });
    def(module, "csr_from_triplets",
        [](const Context& gpu, const Shape& shape, const Input<std::int32_t>& rows, const Input<std::int32_t>& columns,
           const Input<float>& values) {
            const auto copy = [](const auto& from) { return std::vector(from.data(), from.data() + from.size()); };
            return CsrMatrix(gpu, {shape[0], shape[1], copy(rows), copy(columns), copy(values)});
        });
    def(module, "read_matrix_market",
        [](const Context& gpu, const std::string& path) { return CsrMatrix(gpu, io::read_matrix_market(path)); });
    def(module, "dense_operator", [](const Floats& a) { return Operator(a); });
    def(module, "jacobi", [](const Floats& diagonal) { return linalg::jacobi(diagonal); });
    module.def(
        "function_operator",
        [](const Shape& shape, Product apply, std::optional<Product> transposed) {
            return Operator(shape, calling(apply), transposed ? calling(*transposed) : nullptr);
        },
        nb::keep_alive<0, 2>(), nb::keep_alive<0, 3>());
    def(module, "iterate", &solve_named);
}

} // namespace tx::python
