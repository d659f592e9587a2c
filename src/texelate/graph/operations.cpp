#include <texelate/graph/operations.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

namespace tx::graph {

const Operation& operation(std::string_view name) {
#define TEXELATE_ROW(name, arity, rule, file) {#name, arity, Rule::rule, #file},
    static constexpr Operation table[] = {TEXELATE_OPERATIONS(TEXELATE_ROW)};
#undef TEXELATE_ROW
    for (const Operation& row : table)
        if (row.name == name) return row;
    throw ArgumentError(concat("there is no elementwise operation named '", name, "'"));
}

} // namespace tx::graph
