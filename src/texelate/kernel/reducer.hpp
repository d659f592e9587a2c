// Reducers: a State with lift(), combine() and finish(), defined in shaders/reduce or by a user.
#pragma once

#include <texelate/kernel/snippet.hpp>

#include <functional>

namespace tx::kernel {

/// The most planes in the states of one pass: OpenGL promises 8 render targets and 8 image units.
inline constexpr int most_fields = 8;

/// The planes that arrays of these types take.
template <class Items, class TypeOf = std::identity> int planes_in(const Items& items, TypeOf type_of = {}) {
    int planes = 0;
    for (const auto& item : items) planes += traits(std::invoke(type_of, item)).planes;
    return planes;
}

struct Reducer {
    /// A file under shaders/reduce, or else the user's snippet.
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

} // namespace tx::kernel
