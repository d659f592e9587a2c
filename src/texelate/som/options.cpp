#include <texelate/som/options.hpp>

#include <texelate/io/detail/cell.hpp>

#include <cmath>

namespace tx::som {

double Transform::apply(double value) const {
    return kind == Kind::log1p ? std::log1p(value) : kind == Kind::arcsinh ? std::asinh(value / cofactor) : value;
}

double Transform::undo(double value) const {
    return kind == Kind::log1p ? std::expm1(value) : kind == Kind::arcsinh ? cofactor * std::sinh(value) : value;
}

Transform parse_transform(std::string_view text) {
    const std::size_t start = text.rfind('=') + 1;
    const std::string step = io::detail::lowercase(io::detail::trimmed(text.substr(start)));
    const std::string name = step.substr(0, step.find(':'));
    Transform transform{.column = std::string(text.substr(0, start - (start > 0)))};
    if (step == "log1p") transform.kind = Transform::Kind::log1p;
    if (name == "arcsinh" || name == "asinh") transform.kind = Transform::Kind::arcsinh;
    if (name != step) transform.cofactor = io::detail::parse_real(step.substr(name.size() + 1)).value_or(NAN);
    if ((transform.kind == Transform::Kind::none && step != "none") || std::isnan(transform.cofactor))
        throw ArgumentError(io::detail::shown(text) + " is not log1p, arcsinh:COFACTOR or none, or COLUMN= and those");
    Options{.transforms = {transform}}.check();
    return transform;
}

std::string transform_text(const Transform& transform) {
    return concat(transform.column, transform.column.empty() ? "" : "=",
                  transform.kind == Transform::Kind::arcsinh ? concat("arcsinh:", transform.cofactor)
                  : transform.kind == Transform::Kind::log1p ? "log1p"
                                                             : "none");
}

void Options::check() const {
    Grid{grid.rows == 0 ? 2 : grid.rows, grid.cols == 0 ? 1 : grid.cols, grid.lattice, grid.toroid}.check();
    if (epochs < 0 || epochs > 1'000'000) throw ArgumentError(concat("epochs must be 0 to 1000000, not ", epochs));
    for (const double end : {sigma_start.value_or(1), sigma_end})
        if (!std::isfinite(end) || end <= 0) throw ArgumentError(concat("sigma must be finite and above 0, not ", end));
    if (clusters < 0 || clusters > 1000) throw ArgumentError(concat("clusters must be 0 to 1000, not ", clusters));
    if (max_clusters < 0 || max_clusters == 1 || max_clusters > 1000)
        throw ArgumentError(concat("max_clusters must be 2 to 1000, not ", max_clusters));
    for (const Transform& transform : transforms)
        if (!(transform.cofactor >= 1e-30 && transform.cofactor <= 1e30))
            throw ArgumentError(concat("a cofactor must be 1e-30 to 1e30, not ", transform.cofactor));
    for (const ColumnWeight& given : column_weights)
        if (!(given.weight >= 1e-12 && given.weight <= 1e12))
            throw ArgumentError(concat("the weight of column '", given.column, "' must be 1e-12 to 1e12, not ",
                                       given.weight, given.weight == 0 ? "; leave the column out instead" : ""));
    if (!(holdout >= 0 && holdout <= 0.9)) throw ArgumentError(concat("holdout must be 0 to 0.9, not ", holdout));
    if (start == Start::codebook && !target.empty())
        throw ArgumentError("a map with a target cannot start from a codebook, which lacks the target's values");
    if ((start == Start::codebook) == codebook.values.empty())
        throw ArgumentError("a starting codebook and Start::codebook go together");
    if (Shape{codebook.rows, codebook.cols, codebook.features}.size() != std::ssize(codebook.values))
        throw ShapeError("the starting codebook does not have rows x cols x features values");
    for (const float value : codebook.values)
        if (!std::isfinite(value)) throw ArgumentError(concat("the starting codebook holds ", value));
}

double Options::sigma(int epoch) const {
    const double first = sigma_start.value_or(std::max(std::max(grid.rows, grid.cols) / 4.0, sigma_end));
    if (epoch == 0) return first;
    if (epoch >= epochs - 1) return sigma_end;
    const double share = epoch / (epochs - 1.0);
    return cooling == Cooling::linear ? first + (sigma_end - first) * share
                                      : first * std::pow(sigma_end / first, share);
}

} // namespace tx::som
