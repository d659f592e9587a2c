#include <texelate/toolkit/notation.hpp>

#include <texelate/core/text.hpp>

namespace tx::toolkit {
namespace {

template <class T> std::vector<std::complex<double>> widened(const AnyArray& x) {
    const std::vector<T> values = Array<T>(x).to_vector();
    return {values.begin(), values.end()};
}

} // namespace

AnyArray slice_along(const AnyArray& x, int axis, const Slice& part) {
    std::vector<Slice> slices(resolve_axis("slice", axis, x.rank()));
    slices.push_back(part);
    return slice(x, slices);
}

AnyArray resized(const AnyArray& x, int axis, std::int64_t length) {
    const std::int64_t missing = length - x.shape()[axis];
    if (missing <= 0) return missing == 0 ? x : slice_along(x, axis, {0, length});
    return concatenate({x, filled(x, x.shape().with(axis, missing), 0)}, axis);
}

AnyArray around(const AnyArray& x, int axis) {
    const auto own = x.shape().begin() + resolve_axis("reshape", axis, x.rank());
    const Shape before(std::vector(x.shape().begin(), own)), after(std::vector(own + 1, x.shape().end()));
    return reshape(x, {before.size(), *own, after.size()});
}

AnyArray in_tiles(const AnyArray& x, int axis, std::int64_t most,
                  const std::function<AnyArray(const AnyArray&)>& function) {
    most = std::max<std::int64_t>(most, 1);
    if (x.shape()[axis] <= most) return function(x);
    std::vector<AnyArray> results;
    for (std::int64_t first = 0; first < x.shape()[axis]; first += most)
        results.push_back(function(slice_along(x, axis, {first, first + most})));
    return concatenate(results, axis);
}

void expect_real(std::string_view operation, const AnyArray& x) {
    if (is_complex(x.dtype())) throw TypeError(concat(operation, ": needs real numbers, not ", x.dtype()));
}

std::vector<std::complex<double>> to_host(const AnyArray& x) {
    switch (x.dtype()) {
    case DType::float32: return widened<float>(x);
    case DType::float64: return widened<double>(x);
    case DType::complex64: return widened<std::complex<float>>(x);
    default: return widened<std::complex<double>>(x);
    }
}

AnyArray from_host(const Context& gpu, const std::vector<std::complex<double>>& values, const Shape& shape,
                   DType dtype) {
    std::vector<double> reals(values.size());
    std::ranges::transform(values, reals.begin(), [](const std::complex<double>& z) { return z.real(); });
    switch (dtype) {
    case DType::float32: return gpu.upload_as<float>(reals, shape);
    case DType::float64: return gpu.upload_as<double>(reals, shape);
    case DType::complex64: return gpu.upload_as<std::complex<float>>(values, shape);
    default: return gpu.upload_as<std::complex<double>>(values, shape);
    }
}

} // namespace tx::toolkit
