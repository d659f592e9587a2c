// Pictures as arrays of shape (height, width) or (height, width, channels), with scikit-image's names and results.
// wrap_texture() and to_texture() take them from a host's textures and back.
#pragma once

#include <texelate/array/creation.hpp>
#include <texelate/array/texture.hpp>

namespace tx::image {

/// A PNG or JPEG file as uint8, or as uint16 if it has 16 bits, from the top row down.
AnyArray imread(const Context& gpu, const std::string& path);
/// Writes a PNG file of 8 bits, whole or not at all. Floats go from 0 to 1, uint16 to 65,535 and other integers to 255;
/// what lies beyond is clipped.
void imsave(const std::string& path, const AnyArray& picture);

/// The luminance of (..., 3), or of (..., 4) without its alpha. Integers are divided by their type's greatest value.
AnyArray rgb2gray(const AnyArray& rgb);
/// Each element's share of the elements up to it, counted where the mask is non-zero. Floats are counted in `nbins`
/// bins over their range, which waits for the GPU, and integers exactly.
AnyArray equalize_hist(const AnyArray& picture, Index nbins = 256, const AnyArray& mask = {});

template <Element T> using Floats = Array<tx::detail::ElementOf<tx::detail::floating_type(dtype_of<T>), T>>;

template <Element T> Floats<T> rgb2gray(const Array<T>& rgb) {
    return Floats<T>(rgb2gray(static_cast<const AnyArray&>(rgb)));
}
template <Element T> Floats<T> equalize_hist(const Array<T>& picture, Index nbins = 256, const AnyArray& mask = {}) {
    return Floats<T>(equalize_hist(static_cast<const AnyArray&>(picture), nbins, mask));
}

} // namespace tx::image
