// Restarted GMRES (Saad and Schultz). The basis is on the GPU, and the small least-squares problem is on the host.
#include <texelate/linalg/iteration.hpp>

#include <Eigen/Jacobi>

namespace tx::linalg {
namespace {

/// Minimises |length e1 - h y| for a Hessenberg h that grows a column at a time, by Givens rotations.
class ProjectedProblem {
public:
    explicit ProjectedProblem(double length) : rhs_(Eigen::VectorXd::Constant(1, length)) {}

    /// Returns false if the column adds nothing, which means that the matrix is singular.
    bool add(const std::vector<float>& overlaps) {
        const Eigen::Index k = triangle_.cols();
        Eigen::VectorXd column = Eigen::VectorXf::Map(overlaps.data(), k + 2).cast<double>();
        for (Eigen::Index i = 0; i < k; ++i) column.applyOnTheLeft(i, i + 1, rotations_[i].adjoint());
        largest_ = std::max(largest_, column.lpNorm<Eigen::Infinity>());
        double pivot = 0;
        rotations_.emplace_back().makeGivens(column[k], column[k + 1], &pivot);
        if (!(pivot > epsilon * largest_)) return false;
        triangle_.conservativeResize(k + 1, k + 1);
        triangle_.col(k) << column.head(k), pivot;
        rhs_.conservativeResizeLike(Eigen::VectorXd::Zero(k + 2));
        rhs_.applyOnTheLeft(k, k + 1, rotations_[k].adjoint());
        return true;
    }

    double residual() const { return std::abs(rhs_[triangle_.cols()]); }
    Eigen::VectorXd solution() const {
        return triangle_.triangularView<Eigen::Upper>().solve(rhs_.head(triangle_.cols()));
    }

private:
    Eigen::VectorXd rhs_;
    Eigen::MatrixXd triangle_;
    std::vector<Eigen::JacobiRotation<double>> rotations_;
    double largest_ = 0;
};

Stepper start_gmres(std::int64_t restart, const System& system, Floats x, Floats v) {
    const Context gpu = system.b.context();
    Floats origin = x; // Where this cycle began, and the residual there.
    double length = 1;
    Floats basis = expand_dims(v, 0);
    ProjectedProblem projected(length);
    return [=]() mutable -> Step {
        const auto report = [&](double progress) { return Step{x, full(gpu, {}, progress)}; };
        Floats w = system.a(v);
        // Classical Gram-Schmidt is two products with the whole basis, and doing it twice makes it accurate.
        Floats overlaps = zeros(gpu, {basis.shape()[0]}).evaluate();
        for (int repeat = 0; repeat < 2; ++repeat) {
            const Floats more = matmul(basis, w).evaluate();
            w = (w - matmul(more, basis).evaluate()).evaluate();
            overlaps = (overlaps + more).evaluate();
        }
        const Floats rest = norm(w, {.keepdims = true}).evaluate();
        const std::vector<float> column = concatenate({overlaps, rest}).to_vector();
        if (!projected.add(column)) return report(signal(Stop::breakdown));
        x = origin + matmul(gpu.upload(projected.solution()), basis); // Lazy: most iterates are never needed.

        if (basis.shape()[0] < restart) {
            v = (w / rest).evaluate();
            basis = concatenate({basis, expand_dims(v, 0)}).evaluate();
            return report(projected.residual() * projected.residual());
        }
        origin = x.evaluate();
        const Floats r = (system.b - system.a(x)).evaluate();
        const double before = std::exchange(length, norm(r).item());
        v = (r / length).evaluate();
        basis = expand_dims(v, 0);
        projected = ProjectedProblem(length);
        // A cycle that gains nothing would be repeated for ever.
        return report(length > (1 - 8 * epsilon) * before ? signal(Stop::stagnated) : length * length);
    };
}

} // namespace

Solution gmres(const Operator& a, const Floats& b, const SolverOptions& options) {
    if (options.restart < 1) throw ArgumentError(concat("gmres: restart must be 1 or more, but is ", options.restart));
    const std::int64_t restart = std::min<std::int64_t>(options.restart, a.shape()[0]);
    return iterate({.name = "gmres", .start = std::bind_front(start_gmres, restart), .batch = 1}, a, b, options);
}

} // namespace tx::linalg
