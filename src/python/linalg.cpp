// Dense and sparse linear algebra.
#include "bindings.hpp"

#include <chrono>
#include <map>

namespace tx::python {
namespace {

using Floats = Array<float>;
using linalg::CsrMatrix;
using linalg::Operator;

linalg::Factors factors_for(bool complete) { return complete ? linalg::Factors::complete : linalg::Factors::reduced; }

/// A Python function of a vector, which the solver calls without the GIL. Its caller keeps it alive.
Operator::Function calling(nb::handle function) {
    if (function.is_none()) return {};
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
            const WithGil acquired;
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
                 const Operator* preconditioner, int restart, int degree) {
    static const std::map<std::string, decltype(&linalg::cg)> methods{
        {"cg", linalg::cg},       {"bicg", linalg::bicg}, {"bicgstab", linalg::bicgstab},
        {"cgs", linalg::cgs},     {"qmr", linalg::qmr},   {"bicgstab_l", linalg::bicgstab_l},
        {"gmres", linalg::gmres}, {"lsqr", linalg::lsqr}, {"tfqmr", linalg::tfqmr}};
    linalg::SolverOptions options{rtol, atol, max_iterations, x0, {}, restart, degree};
    if (preconditioner) options.preconditioner = *preconditioner;
    const linalg::Solution s = methods.at(method)(interruptible(a), b, options);
    return std::tuple{s.x, s.residual, s.relative_residual, s.iterations, to_text(s.stop), s.converged()};
}

void bind_sparse(nb::module_& module) {
    nb::class_<CsrMatrix>(module, "Csr")
        .def("shape", &CsrMatrix::shape)
        .def("parts",
             [](const CsrMatrix& a) {
                 return std::tuple{a.values(), a.columns(), a.offsets()};
             })
        .def("diagonal", &CsrMatrix::diagonal, without_gil)
        .def("to_dense", &CsrMatrix::to_dense, without_gil)
        .def(
            "transpose", [](const CsrMatrix& a) { return matrix_transpose(a); }, without_gil)
        .def(
            "matmul", [](const CsrMatrix& a, const Floats& x) { return matmul(a, x); }, without_gil)
        .def(
            "operator", [](const CsrMatrix& a) { return Operator(a); }, without_gil);
    nb::class_<Operator>(module, "Operator").def("apply", &Operator::operator(), without_gil);
    const auto def = [&](const char* name, auto function) { module.def(name, function, without_gil); };
    def("csr", [](const Context& gpu, const Shape& shape, const Input<std::int32_t>& offsets,
                  const Input<std::int32_t>& columns, const Input<float>& values) {
        return CsrMatrix(gpu, shape, span_of(offsets), span_of(columns), span_of(values));
    });
    def("csr_from_triplets", [](const Context& gpu, const Shape& shape, const Input<std::int32_t>& rows,
                                const Input<std::int32_t>& columns, const Input<float>& values) {
        const auto copy = [](const auto& from) { return std::vector(from.data(), from.data() + from.size()); };
        return CsrMatrix(gpu, {shape[0], shape[1], copy(rows), copy(columns), copy(values)});
    });
    def("read_matrix_market",
        [](const Context& gpu, const std::string& path) { return CsrMatrix(gpu, io::read_matrix_market(path)); });
    def("dense_operator", [](const Floats& a) { return Operator(a); });
    def("jacobi", [](const Floats& diagonal) { return linalg::jacobi(diagonal); });
    module.def(
        "function_operator",
        [](const Shape& shape, nb::handle apply, nb::handle transposed) {
            return Operator(shape, calling(apply), calling(transposed));
        },
        nb::arg(), nb::arg(), nb::arg().none(), nb::keep_alive<0, 2>(), nb::keep_alive<0, 3>());
    module.def("iterate", &solve_named, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
               nb::arg().none(), nb::arg().none(), nb::arg(), nb::arg(), without_gil);
}

} // namespace

void bind_linalg(nb::module_& module) {
    const auto def = [&](const char* name, auto function, const auto&... extras) {
        module.def(name, function, extras..., without_gil);
    };
    def("matmul", [](const Floats& a, const Floats& b) { return linalg::matmul(a, b); });
    def("pairwise_distances", [](const Floats& a, const Floats& b, std::string_view metric) {
        return linalg::pairwise_distances(a, b, som::parse<Metric>(metric));
    });
    def("nearest", [](const Floats& samples, const Floats& nodes, std::string_view metric) {
        const Nearest found = nearest(samples, nodes, {som::parse<Metric>(metric)});
        return std::pair{found.index, found.distance};
    });
    def("matrix_norm", [](const Floats& a, int ord) { return matrix_norm(a, static_cast<linalg::MatrixNorm>(ord)); });
    def("matrix_power", [](const Floats& a, std::int64_t power) { return linalg::matrix_power(a, power); });
    def("solve_triangular", [](const Floats& a, const Floats& b, bool lower, bool transpose, bool unit_diagonal) {
        return linalg::solve_triangular(a, b, {lower, transpose, unit_diagonal});
    });
    def("lu", [](const Floats& a) {
        const linalg::Lu f = linalg::lu(a);
        return std::tuple{f.permutation, f.l, f.u};
    });
    def("lu_solve", [](const Array<std::int32_t>& permutation, const Floats& l, const Floats& u, const Floats& b) {
        return linalg::lu_solve({permutation, l, u}, b);
    });
    def("qr", [](const Floats& a, bool complete) {
        const linalg::Qr f = linalg::qr(a, factors_for(complete));
        return std::pair{f.q, f.r};
    });
    def("svd", [](const Floats& a, bool complete) {
        const linalg::Svd f = linalg::svd(a, factors_for(complete));
        return std::tuple{f.u, f.s, f.vh};
    });
    def("eigh", [](const Floats& a) {
        const linalg::Eigh f = linalg::eigh(a);
        return std::pair{f.eigenvalues, f.eigenvectors};
    });
    def("slogdet", [](const Floats& a) {
        const linalg::Slogdet d = linalg::slogdet(a);
        return std::pair{d.sign, d.logabsdet};
    });
    def("cholesky", &linalg::cholesky);
    def("solve", &linalg::solve);
    def("inv", &linalg::inv);
    def("det", &linalg::det);
    def("eigvalsh", &linalg::eigvalsh);
    def("svdvals", &linalg::svdvals);
    def("pinv", &linalg::pinv, nb::arg(), nb::arg().none());
    def("matrix_rank", &linalg::matrix_rank, nb::arg(), nb::arg().none());
    def(
        "lstsq",
        [](const Floats& a, const Floats& b, std::optional<double> rtol) {
            const linalg::Lstsq fit = linalg::lstsq(a, b, rtol);
            return std::tuple{fit.x, fit.residual_norms, fit.rank, fit.singular_values};
        },
        nb::arg(), nb::arg(), nb::arg().none());
    bind_sparse(module);
}

} // namespace tx::python
