// Restarted GMRES (Saad and Schultz). The basis is on the GPU, and the small least-squares problem is on the host.
#include <texelate/linalg/iteration.hpp>

namespace tx::linalg {
namespace {

/// Minimises |length e1 - h y| for a Hessenberg h that grows a column at a time, by Givens rotations.
class ProjectedProblem {
public:
    explicit ProjectedProblem(double length) : rhs_{length} {}

    /// Returns false if the column adds nothing, which means that the matrix is singular.
    bool add(std::vector<double> column) {
        const std::size_t k = columns_.size();
        for (std::size_t i = 0; i < k; ++i) turn(i, column);
        const double pivot = std::hypot(column[k], column[k + 1]);
        for (const double value : column) largest_ = std::max(largest_, std::abs(value));
        if (!(pivot > epsilon * largest_)) return false;
        rotations_.emplace_back(column[k] / pivot, column[k + 1] / pivot);
        rhs_.push_back(0);
        turn(k, column);
        turn(k, rhs_);
        columns_.push_back(std::move(column));
        return true;
    }

    double residual() const { return std::abs(rhs_.back()); }

    std::vector<double> solution() const {
        std::vector<double> y(rhs_.begin(), rhs_.end() - 1);
        for (std::size_t k = y.size(); k-- > 0;) {
            y[k] /= columns_[k][k];
            for (std::size_t i = 0; i < k; ++i) y[i] -= columns_[k][i] * y[k];
        }
        return y;
    }

private:
    void turn(std::size_t i, std::vector<double>& v) const {
        const auto [cosine, sine] = rotations_[i];
        const double upper = cosine * v[i] + sine * v[i + 1];
        v[i + 1] = cosine * v[i + 1] - sine * v[i];
        v[i] = upper;
    }

    std::vector<double> rhs_;
    std::vector<std::vector<double>> columns_;
    std::vector<std::pair<double, double>> rotations_;
    double largest_ = 0;
};

Stepper start_gmres(const System& system, std::int64_t restart) {
    const Context gpu = system.b.context();
    Floats x = system.zero;
    Floats origin = x; // Where this cycle began, and the residual there.
    double length = 1;
    Floats v = system.b;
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
        if (!projected.add({column.begin(), column.end()})) return report(signal(Stop::breakdown));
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
    const auto start = [&](const System& system) { return start_gmres(system, restart); };
    return iterate({.name = "gmres", .start = start, .batch = 1}, a, b, options);
}

} // namespace tx::linalg
