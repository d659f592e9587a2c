#include <texelate/linalg/notation.hpp>

namespace tx::linalg::detail {
namespace {

template <class T> std::vector<std::complex<double>> widened(const AnyArray& x) {
    const std::vector<T> values = Array<T>(x).to_vector();
    return {values.begin(), values.end()};
}

} // namespace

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

} // namespace tx::linalg::detail
