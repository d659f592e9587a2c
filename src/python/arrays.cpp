// Arrays, through the functions in tx::dynamic.
#include "bindings.hpp"

#include <nanobind/stl/variant.h>
#include <texelate/core/text.hpp>
#include <texelate/graph/operations.hpp>

namespace tx::python {
namespace {

/// `number` is the order of a norm, or what a variance takes from its count.
AnyArray reduce_named(std::string_view name, const AnyArray& x, const AxisList& axes, bool keepdims, bool skip_nan,
                      double number) {
    const ReduceOptions options = reducing(axes, keepdims, skip_nan);
    if (name == "sum") return dynamic::sum(x, options);
    if (name == "prod") return dynamic::prod(x, options);
    if (name == "min") return dynamic::min(x, options);
    if (name == "max") return dynamic::max(x, options);
    if (name == "mean") return dynamic::mean(x, options);
    if (name == "any") return any(x, options);
    if (name == "all") return all(x, options);
    if (name == "var") return dynamic::var(x, {options.axis, keepdims, skip_nan, number});
    if (name == "std") return dynamic::stddev(x, {options.axis, keepdims, skip_nan, number});
    if (name == "norm") return dynamic::norm(x, {number, options.axis, keepdims, skip_nan});
    if (name == "argmin") return argmin(x, options);
    if (name == "argmax") return argmax(x, options);
    if (name == "count_nonzero") return count_nonzero(x, options);
    throw ArgumentError(concat("there is no reduction named ", name));
}

/// The result, which but for a product is int64, and its low 32 bits alone.
auto reduce_wide(std::string_view name, const AnyArray& x, const AxisList& axes, bool keepdims) {
    const ReduceOptions options = reducing(axes, keepdims);
    const auto both = [&](const Int64Array& total) {
        return std::pair(name == "prod" ? total.whole() : total.astype(DType::int64), AnyArray(total.low()));
    };
    if (name == "sum") return both(dynamic::sum64(x, options));
    if (name == "prod") return both(dynamic::prod64(x, options));
    if (name == "argmin") return both(dynamic::argmin(x, options));
    if (name == "argmax") return both(dynamic::argmax(x, options));
    if (name == "count_nonzero") return both(dynamic::count_nonzero(x, options));
    throw ArgumentError(concat("there is no 64-bit reduction named ", name));
}

/// The type in which an operation takes operands of these types. With no name, it is the one that they promote to.
DType operand_type(std::string_view name, const std::vector<DType>& types) {
    DType common = DType::boolean;
    for (const DType type : types) common = promote(common, type);
    return name.empty() ? common : graph::operand_type(graph::operation(name).rule, common);
}

/// The only element of an array of float32, int32 or uint32, which needs no numpy; of any other array, nothing.
std::variant<std::monostate, std::int64_t, double> basic_item(const AnyArray& x) {
    if (x.size() != 1) return {};
    if (x.dtype() == DType::float32) return Array<float>(x).item();
    if (x.dtype() == DType::int32) return Array<std::int32_t>(x).item();
    if (x.dtype() == DType::uint32) return Array<std::uint32_t>(x).item();
    return {};
}

/// The counts and the edges.
auto parts_of(const Histogram& found) { return std::pair(found.counts, found.edges); }

void expect_bytes(std::size_t bytes, DType dtype, const Shape& shape) {
    if (static_cast<std::int64_t>(bytes) != shape.size() * traits(dtype).bytes)
        throw ShapeError(concat(bytes, " bytes do not make an array of ", dtype, " and shape ", shape));
}

} // namespace

void bind_arrays(nb::module_& module) {
    nb::enum_<DType> types(module, "DType");
    for (const TypeTraits& type : type_table) types.value(to_text(type.dtype).c_str(), type.dtype);
    nb::class_<AnyArray> handle(module, "Handle");
    handle.def("copy", [](const AnyArray& x) { return x; });
    handle.def("dtype", &AnyArray::dtype);
    handle.def("shape", [](const AnyArray& x) { return x.shape().lengths(); });
    handle.def("is_float32", [](const AnyArray& x) { return x.dtype() == DType::float32; });
    handle.def("size", &AnyArray::size);
    def(handle, "item", &basic_item);
    def(handle, "read", [](const AnyArray& x, const nb::ndarray<std::uint8_t, nb::c_contig, nb::device::cpu>& out) {
        expect_bytes(out.nbytes(), x.dtype(), x.shape());
        x.read_bytes(out.data());
    });

    def(module, "upload", [](const Context& gpu, DType dtype, const Input<std::uint8_t>& bytes, const Shape& shape) {
        expect_bytes(bytes.size(), dtype, shape);
        return dynamic::upload(gpu, dtype, bytes.data(), shape);
    });
    def(module, "scalar", &dynamic::scalar);
    def(module, "full", &dynamic::full);
    def(module, "arange", &dynamic::arange);
    def(module, "eye", &dynamic::eye);
    def(module, "linspace", &dynamic::linspace);
    def(module, "random_uniform", &random_uniform);
    def(module, "random_normal", &random_normal);

    module.def("resolve_axis", &resolve_axis);
    module.def("operand_type", &operand_type);
    module.def("number_type", &dynamic::number_type);
    module.def("arity", [](std::string_view name) { return graph::operation(name).arity; });
    module.def("compares", [](std::string_view name) { return graph::operation(name).rule == graph::Rule::compare; });

    def(module, "evaluate", &dynamic::evaluate);
    def(module, "explain", &dynamic::explain);
    def(module, "explain_shaders", &dynamic::explain_shaders);
    def(module, "astype", &dynamic::astype);
    def(module, "apply", &dynamic::apply);
    def(module, "apply_with_number", &dynamic::apply_with_number);
    def(module, "make_complex", &dynamic::make_complex);
    def(module, "where", &dynamic::where);

    def(module, "slice", &dynamic::slice);
    def(module, "replace", &dynamic::replace);
    def(module, "replace_in_place", &dynamic::replace_in_place);
    def(module, "scatter_add", [](const AnyArray& x, const AnyArray& indices, const AnyArray& values) {
        return dynamic::scatter_add(x, indices, values, Bounds::clip);
    });
    def(module, "reshape", &dynamic::reshape);
    def(module, "broadcast_to", &dynamic::broadcast_to);
    def(module, "transpose", &dynamic::transpose);
    def(module, "diagonal", &dynamic::diagonal);
    def(module, "roll", &dynamic::roll);
    def(module, "concatenate", &dynamic::concatenate);
    def(module, "take", [](const AnyArray& x, const AnyArray& indices, int axis) {
        return dynamic::take(x, indices, {axis, Bounds::clip});
    });
    def(module, "take_along_axis", [](const AnyArray& x, const AnyArray& indices, int axis) {
        return dynamic::take_along_axis(x, indices, axis, Bounds::clip);
    });

    def(module, "reduce", &reduce_named);
    def(module, "reduce_wide", &reduce_wide);
    def(module, "matrix_product", &dynamic::matrix_product);
    def(module, "dot",
        [](const AnyArray& a, const AnyArray& b, int axis) { return dynamic::dot(a, b, {.axis = axis}); });
    def(module, "scan", [](std::string_view name, const AnyArray& x, int axis) {
        return dynamic::scan(x, axis, [=](const AnyArray& a, const AnyArray& b) {
            return dynamic::apply(name, {a, b});
        });
    });
    def(module, "sort", [](const AnyArray& x, bool indices, bool descending) {
        const Ranked<AnyArray> sorted = dynamic::sort(x, {}, {indices, descending});
        return indices ? AnyArray(sorted.indices) : sorted.values;
    });
    def(module, "sort_with_order", [](const AnyArray& x) { return dynamic::sort(x); });
    def(module, "top_k", &dynamic::top_k);
    def(module, "searchsorted", &dynamic::searchsorted);
    def(module, "flatnonzero", &flatnonzero);
    def(module, "compress", &dynamic::compress);
    def(module, "histogram_counts", &histogram_counts);
    def(module, "histogram", [](const AnyArray& x, std::int64_t bins, std::optional<std::pair<double, double>> range) {
        return parts_of(range ? histogram(x, bins, range->first, range->second) : histogram(x, bins));
    });
    def(module, "histogram_between",
        [](const AnyArray& x, const std::vector<float>& edges) { return parts_of(histogram(x, edges)); });
}

} // namespace tx::python
