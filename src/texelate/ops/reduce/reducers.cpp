#include <texelate/ops/reduce/reducers.hpp>

#include <texelate/core/text.hpp>

namespace tx::reducers {
namespace {

constexpr DType f32 = DType::float32;
constexpr DType f64 = DType::float64;
constexpr DType i32 = DType::int32;
constexpr DType u32 = DType::uint32;

std::vector<std::string_view> switches(bool greatest, bool skip_nan) {
    std::vector<std::string_view> defines;
    if (greatest) defines.emplace_back("GREATEST");
    if (skip_nan) defines.emplace_back("SKIP_NAN");
    return defines;
}

} // namespace

Reducer sum(DType dtype) {
    if (detail::is_narrow(dtype)) {
        const auto parameter = [&](int number) { return graph::make(graph::Parameter{number}, dtype, {}); };
        return by_operator(dtype, graph::call("add", "arithmetic", dtype, {parameter(0), parameter(1)}));
    }
    if (dtype != f32 && dtype != f64) return {"integer_sum", {}, dtype, {{"total", dtype}}, {dtype}};
    return {dtype == f32 ? "sum" : "float64/sum", {}, dtype, {{"total", dtype}, {"error", dtype}}, {dtype}, true};
}

Reducer running_sum() {
    return {"running_sum", {}, f32, {{"total", f32}, {"error", f32}, {"shrunk", i32}}, {f32}, true};
}

Reducer sum64(DType dtype) { return {"integer64", {}, dtype, {{"low", u32}, {"high", u32}}, {u32, u32}}; }

Reducer product64(DType dtype) {
    Reducer reducer = sum64(dtype);
    reducer.defines = {"PRODUCT"};
    return reducer;
}

Reducer product(DType dtype) {
    return {dtype == f32 ? "product" : "float64/product", {}, dtype, {{"fraction", dtype}, {"power", i32}}, {dtype}};
}

Reducer extremum(DType dtype, bool greatest, bool skip_nan) {
    Reducer reducer{"extremum", {}, dtype, {{"value", dtype}}, {dtype}, dtype == f32};
    reducer.defines = switches(greatest, skip_nan && detail::is_floating(dtype));
    if (dtype == f32) reducer.defines.emplace_back("FLOATS");
    return reducer;
}

Reducer position(DType dtype, bool greatest, bool skip_nan, std::int64_t bound) {
    Reducer reducer{"position", {}, dtype, {{"key", i32}, {"low", u32}, {"high", u32}}, {u32, u32}, true};
    reducer.defines = switches(greatest, skip_nan && dtype == f32);
    if (dtype == f32) reducer.defines.emplace_back("FLOATS");
    if (bound <= UINT32_MAX) {
        reducer.defines.emplace_back("SHORT");
        reducer.state.pop_back();
    }
    return reducer;
}

Reducer position_by(DType dtype, graph::NodePtr before) {
    Reducer reducer{"position_by", {}, dtype, {{"value", dtype}, {"low", u32}, {"high", u32}}, {u32, u32}};
    reducer.function = std::move(before);
    return reducer;
}

Reducer euclidean_norm() { return {"norm", {}, f32, {{"power", i32}, {"total", f32}, {"error", f32}}, {f32}, true}; }

Reducer p_norm(double order) {
    Reducer reducer{"p_norm", {}, f32, {{"key", u32}, {"power", i32}, {"total", f32}, {"error", f32}}, {f32}, true};
    if (order < 0) reducer.defines = {"NEGATIVE"};
    reducer.function = graph::constant(order, f32);
    return reducer;
}

Reducer variance(DType dtype, bool skip_nan) {
    Reducer reducer{"variance", {}, dtype, {{"count", f32}, {"shift", dtype}, {"mean", f32}, {"variance", f32}}, {f32}};
    reducer.defines = switches(false, skip_nan && dtype == f32);
    if (dtype == f32) reducer.defines.emplace_back("FLOATS");
    reducer.lifts_texels = dtype == f32 && !skip_nan;
    return reducer;
}

Reducer by_operator(DType dtype, graph::NodePtr op) {
    return {"operator", {}, dtype, {{"value", dtype}}, {dtype}, false, {}, std::move(op)};
}

Reducer from_snippet(const kernel::Shared<kernel::Snippet>& snippet) {
    constexpr std::string_view of_32_bits = " of 32 bits; a double counts as two";
    auto need = [&](std::string_view name, std::size_t states, std::string_view form) -> const kernel::Signature& {
        const kernel::Signature* found = snippet->function(name);
        const bool fits =
            found && (name == "finish" || found->result == "State") &&
            (states == 0 ? !found->parameters.empty() : found->parameters == std::vector<std::string>(states, "State"));
        if (!fits) snippet->fail(found ? found->line : 1, concat("a reducer needs the function ", form));
        return *found;
    };
    if (snippet->state.empty() || kernel::planes_in(snippet->state, &kernel::Field::dtype) > kernel::most_fields)
        snippet->fail(1,
                      concat("a reducer needs a struct State with 1 to ", kernel::most_fields, " scalars", of_32_bits));
    const kernel::Signature& lift = need("lift", 0, "State lift(float x)");
    need("combine", 2, "State combine(State a, State b)");
    const kernel::Signature& finish = need("finish", 1, "float finish(State s)");
    Reducer reducer{{}, snippet, snippet->scalar_type(lift.parameters[0], lift.line), snippet->state, {}};
    for (const kernel::ValueType& result : snippet->results(finish))
        reducer.results.insert(reducer.results.end(), result.width, result.dtype);
    reducer.indexed = lift.parameters.size() > 1 && lift.parameters.back() == "int" && lift.last_name == "index";
    reducer.arity = static_cast<int>(lift.parameters.size()) - reducer.indexed;
    const auto type_of = [&](const std::string& type) { return snippet->scalar_type(type, lift.line); };
    if (kernel::planes_in(lift.parameters, type_of) - reducer.indexed > kernel::most_fields)
        snippet->fail(lift.line, concat("lift takes at most ", kernel::most_fields, " values", of_32_bits));
    if (kernel::planes_in(reducer.results) > kernel::most_fields)
        snippet->fail(finish.line, concat("finish gives at most ", kernel::most_fields, " scalars", of_32_bits));
    return reducer;
}

} // namespace tx::reducers
