// Arrays, through the functions in tx::dynamic.
#include "bindings.hpp"

#include <texelate/core/text.hpp>
#include <texelate/graph/operations.hpp>

namespace tx::python {
namespace {

using SliceList = std::vector<std::tuple<std::int64_t, std::optional<std::int64_t>, std::int64_t>>;

std::vector<Slice> slices_of(const SliceList& list) {
    std::vector<Slice> slices;
    for (const auto& [start, stop, step] : list)
        slices.push_back({start, stop ? std::optional<Index>(*stop) : std::nullopt, step});
    return slices;
}

/// `number` is the order of a norm, or what a variance takes from its count.
AnyArray reduce_named(std::string_view name, const AnyArray& x, const AxisList& axes, bool keepdims, bool skip_nan,
                      double number) {
    const ReduceOptions options = reducing(axes, keepdims, skip_nan);
    if (name == "sum") return dynamic::sum(x, options);
    if (name == "prod") return dynamic::prod(x, options);
    if (name == "min") return dynamic::min(x, options);
    if (name == "max") return dynamic::max(x, options);
    if (name == "mean") return mean(x, options);
    if (name == "any") return any(x, options);
    if (name == "all") return all(x, options);
    if (name == "var") return var(x, {options.axis, keepdims, skip_nan, number});
    if (name == "std") return stddev(x, {options.axis, keepdims, skip_nan, number});
    if (name == "norm") return norm(x, {number, options.axis, keepdims, skip_nan});
    if (name == "argmin") return argmin(x, options);
    if (name == "argmax") return argmax(x, options);
    if (name == "count_nonzero") return count_nonzero(x, options);
    throw ArgumentError(concat("there is no reduction named ", name));
}

Int64Array reduce_wide(std::string_view name, const AnyArray& x, const AxisList& axes, bool keepdims) {
    const ReduceOptions options = reducing(axes, keepdims);
    if (name == "sum") return dynamic::sum64(x, options);
    if (name == "prod") return dynamic::prod64(x, options);
    if (name == "argmin") return dynamic::argmin(x, options);
    if (name == "argmax") return dynamic::argmax(x, options);
    if (name == "count_nonzero") return dynamic::count_nonzero(x, options);
    throw ArgumentError(concat("there is no 64-bit reduction named ", name));
}

/// The type in which an operation takes operands of these types. With no name, it is the one that they promote to.
DType operand_type(std::string_view name, const std::vector<DType>& types) {
    DType common = DType::boolean;
    for (const DType type : types) common = promote(common, type);
    return name.empty() ? common : graph::operand_type(graph::operation(name).rule, common);
}

void expect_bytes(std::size_t bytes, DType dtype, const Shape& shape) {
    if (static_cast<std::int64_t>(bytes) != shape.size() * (dtype == DType::boolean ? 1 : 4))
        throw ShapeError(concat(bytes, " bytes do not make an array of ", dtype, " and shape ", shape));
}

void bind_handles(nb::module_& module) {
    nb::enum_<DType>(module, "DType")
        .value("bool", DType::boolean)
        .value("int32", DType::int32)
        .value("uint32", DType::uint32)
        .value("float32", DType::float32);
    nb::class_<AnyArray>(module, "Handle")
        .def("copy", [](const AnyArray& x) { return x; })
        .def("dtype", &AnyArray::dtype)
        .def("shape", &AnyArray::shape)
        .def(
            "read",
            [](const AnyArray& x, const nb::ndarray<nb::c_contig, nb::device::cpu>& out) {
                expect_bytes(out.nbytes(), x.dtype(), x.shape());
                x.read_bytes(out.data());
            },
            without_gil);
    nb::class_<Int64Array>(module, "Wide")
        .def(nb::init<Array<std::uint32_t>, Array<std::uint32_t>, bool>())
        .def("halves",
             [](const Int64Array& x) {
                 return std::pair{x.low(), x.high()};
             })
        .def(
            "astype", [](const Int64Array& x, DType dtype) { return x.astype(dtype); }, without_gil);
}

} // namespace

void bind_arrays(nb::module_& module) {
    bind_handles(module);
    const auto def = [&](const char* name, auto function, const auto&... extras) {
        module.def(name, function, extras..., without_gil);
    };
    def("upload", [](const Context& gpu, DType dtype, const nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>& values,
                     const Shape& shape) {
        expect_bytes(values.nbytes(), dtype, shape);
        return dynamic::upload(gpu, dtype, values.data(), shape);
    });
    def("scalar", &dynamic::scalar);
    def("full", &dynamic::full);
    def("arange", &dynamic::arange);
    def("eye", &dynamic::eye);
    def("linspace", &dynamic::linspace);
    def("random_uniform", &random_uniform);
    def("random_normal", &random_normal);

    module.def("operand_type", &operand_type);
    module.def("compares", [](std::string_view name) { return graph::operation(name).rule == graph::Rule::compare; });

    def("evaluate", &dynamic::evaluate);
    def("explain", &dynamic::explain);
    def("explain_shaders", &dynamic::explain_shaders);
    def("astype", &dynamic::astype);
    def("apply", &dynamic::apply);
    def("apply_with_number", &dynamic::apply_with_number);
    def("where", &dynamic::where);

    def("slice", [](const AnyArray& x, const SliceList& slices) { return dynamic::slice(x, slices_of(slices)); });
    def("replace", [](const AnyArray& x, const SliceList& slices, const AnyArray& values) {
        return dynamic::replace(x, slices_of(slices), values);
    });
    def("replace_in_place", [](const AnyArray& x, const SliceList& slices, const AnyArray& values) {
        return dynamic::replace_in_place(x, slices_of(slices), values);
    });
    def("scatter_add", [](const AnyArray& x, const AnyArray& indices, const AnyArray& values) {
        return dynamic::scatter_add(x, indices, values, Bounds::clip);
    });
    def("reshape", &dynamic::reshape);
    def("broadcast_to", &dynamic::broadcast_to);
    def("transpose", [](const AnyArray& x, const std::vector<int>& order) { return dynamic::transpose(x, order); });
    def("diagonal", &dynamic::diagonal);
    def("roll", &dynamic::roll);
    def("concatenate", &dynamic::concatenate);
    def("take", [](const AnyArray& x, const AnyArray& indices, int axis) {
        return dynamic::take(x, indices, {axis, Bounds::clip});
    });
    def("take_along_axis", [](const AnyArray& x, const AnyArray& indices, int axis) {
        return dynamic::take_along_axis(x, indices, axis, Bounds::clip);
    });

    def("reduce", &reduce_named, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
    def("reduce_wide", &reduce_wide, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
    def("dot", [](const AnyArray& a, const AnyArray& b, int axis) { return dynamic::dot(a, b, {.axis = axis}); });
    def("scan", [](std::string_view name, const AnyArray& x, int axis) {
        return dynamic::scan(x, axis, [=](const AnyArray& a, const AnyArray& b) {
            return dynamic::apply(name, {a, b});
        });
    });
    def("sort", [](const AnyArray& x) {
        const auto sorted = dynamic::sort(x);
        return std::pair{sorted.values, sorted.indices};
    });
    def("top_k", [](const AnyArray& x, std::int64_t k, bool largest) {
        const auto best = dynamic::top_k(x, k, largest);
        return std::pair{best.values, best.indices};
    });
    def("searchsorted", &dynamic::searchsorted);
    def("flatnonzero", &flatnonzero);
}

} // namespace tx::python
