// Reducers: a State with lift(), combine() and finish(), defined in shaders/reducers or by a user.
#pragma once

#include <texelate/expr/snippet.hpp>

namespace tx::expr {

/// The most scalars in the states of one pass: OpenGL promises 8 render targets and 8 image units.
inline constexpr int most_fields = 8;

struct Reducer {
    /// A file under shaders/reducers, or else the user's snippet.
    std::string_view file;
    Shared<Snippet> snippet;
    /// The type of the elements, which the files call T.
    DType input = DType::float32;
    std::vector<Field> state;
    /// What finish() returns: one value, the two halves of a 64-bit integer, or each scalar of a user's results.
    std::vector<DType> results;
    /// Whether the file has lift4(), a shortcut for four values whose positions are a step apart.
    bool lifts_texels = false;
    /// Switches of the file.
    std::vector<std::string_view> defines{};
    /// A traced function of two values, which the file calls user().
    Traced function{};
    /// The arrays whose elements a user's lift() takes, and whether it takes their index after them.
    int arity = 1;
    bool indexed = false;

    bool operator==(const Reducer&) const = default;
};

namespace reducers {

/// Compensated for floats; wrapping for integers.
Reducer sum(DType dtype);
/// A sum of floats in which only a whole result can overflow.
Reducer running_sum();
/// Sum and product of integers in 64 bits.
Reducer sum64(DType dtype);
Reducer product64(DType dtype);
/// The product of floats.
Reducer product();
Reducer extremum(DType dtype, bool greatest, bool skip_nan);
/// The position of the first extreme element, which is known to be below `bound`.
Reducer position(DType dtype, bool greatest, bool skip_nan, std::int64_t bound);
/// The same by a traced comparator.
Reducer position_by(DType dtype, std::shared_ptr<Node> before);
Reducer euclidean_norm();
/// The mean squared deviation of floats, int32 or uint32.
Reducer variance(DType dtype, bool skip_nan);
/// Combination by a traced operator.
Reducer by_operator(DType dtype, std::shared_ptr<Node> op);
/// A user's struct State with its three functions.
Reducer from_snippet(const Shared<Snippet>& snippet);

} // namespace reducers
} // namespace tx::expr
