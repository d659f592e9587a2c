#include <texelate/fft/lines.hpp>

#include <texelate/fft.hpp>
#include <texelate/ops/fourier/fourier.hpp>
#include <texelate/toolkit/kernels.hpp>

#include <numbers>

namespace tx::fft::detail {
namespace {

/// The radices of the general pass, best first. Its rounding error grows with the radix.
constexpr std::int64_t radices[] = {4, 2, 3, 5, 7, 11, 13};

bool has_small_factors(std::int64_t length) {
    for (const std::int64_t radix : radices)
        while (length % radix == 0) length /= radix;
    return length == 1;
}

/// Calls a kernel of shaders/fft whose roots divide a turn into `order` parts.
AnyArray with_roots(std::string_view name, const AnyArray& like, std::int64_t order, const Shape& shape,
                    std::vector<KernelInput> inputs) {
    inputs.emplace_back("unit", std::numbers::pi / 2 / static_cast<double>(order));
    return kernel_for(like.dtype(), {"fft", {"root", name}})(like.context(), shape, inputs)[0];
}

AnyArray general_pass(const AnyArray& x, const fourier::Pass& pass) {
    const std::int64_t lines = x.shape()[0], blocks = x.shape()[1] / pass.done / pass.radix, beside = x.shape()[2];
    const AnyArray terms = reshape(x, {lines, pass.radix, blocks, pass.done, beside});
    return reshape(with_roots("pass", x, pass.done * pass.radix, {lines, blocks, pass.radix, pass.done, beside},
                              {{"x", terms}, {"backward", pass.backward}, {"scale", pass.scale}}),
                   x.shape());
}

/// Stockham's method, for an array of one page.
AnyArray by_passes(AnyArray x, bool backward, double scale) {
    const std::int64_t length = x.shape()[1];
    for (std::int64_t done = 1; done < length;) {
        fourier::Pass pass{done, 0, backward, done == 1 ? scale : 1};
        if (std::optional<AnyArray> tuned = fourier::tuned_pass(x, pass)) {
            x = std::move(*tuned);
        } else {
            pass.radix = *std::ranges::find_if(radices, [&](std::int64_t radix) { return length / done % radix == 0; });
            x = general_pass(x, pass);
        }
        done *= pass.radix;
    }
    return x;
}

/// For lines longer than a page: each is a matrix, whose columns are transformed and then its rows.
AnyArray as_matrices(const AnyArray& x, bool backward, double scale) {
    const std::int64_t lines = x.shape()[0], length = x.shape()[1], beside = x.shape()[2];
    auto rows = static_cast<std::int64_t>(std::sqrt(length));
    while (length % rows != 0) --rows;
    const Shape matrices{lines, rows, length / rows, beside};
    const AnyArray twiddles = expand_dims(with_roots("twiddles", x, length, {rows, length / rows}, {}), 2);
    AnyArray y = transform_lines(reshape(x, {lines, rows, -1}), backward, scale);
    y = reshape(y, matrices) * (backward ? conj(twiddles) : twiddles);
    y = transform_lines(reshape(y, {lines * rows, -1, beside}), backward, 1);
    return reshape(transpose(reshape(y, matrices), {0, 2, 1, 3}), x.shape());
}

/// Bluestein's method. As 2jk = j^2 + k^2 - (k - j)^2, a transform is a convolution, and that can have any length.
AnyArray by_convolution(const AnyArray& x, bool backward, double scale) {
    const std::int64_t length = x.shape()[1], padded = next_fast_len(2 * length - 1);
    const AnyArray forward = reshape(with_roots("chirp", x, 2 * length, {padded}, {{"n", length}}), {1, padded, 1});
    const AnyArray chirp = backward ? conj(forward) : forward, start = resized(chirp, 1, length);
    const AnyArray spectrum = transform_lines(resized(x * start, 1, padded), false, scale) *
                              transform_lines(conj(chirp), false, 1 / static_cast<double>(padded));
    return resized(transform_lines(spectrum, true, 1), 1, length) * start;
}

} // namespace

AnyArray transform_lines(const AnyArray& x, bool backward, double scale) {
    const std::int64_t length = x.shape()[1], page = page_of(x);
    if (x.size() == 0 || length == 1) return x;
    if (!has_small_factors(length)) return by_convolution(x, backward, scale);
    if (x.size() <= page) return by_passes(x, backward, scale);
    if (length > page) return as_matrices(x, backward, scale);
    const int axis = x.shape()[0] > 1 ? 0 : 2;
    return in_tiles(x, axis, page / (x.size() / x.shape()[axis]),
                    [&](const AnyArray& part) { return transform_lines(part, backward, scale); });
}

} // namespace tx::fft::detail
