// Between numpy's layout of elements and the 32-bit words of their planes.
#pragma once

#include <texelate/core/dtype.hpp>

#include <cstddef>
#include <span>

namespace tx::runtime {

/// Whether an element on the host is its one word on the GPU.
constexpr bool is_word(DType dtype) { return traits(dtype).bytes == 4; }

/// Takes the words of one plane from as many elements.
void split_plane(DType dtype, int plane, const std::byte* elements, std::span<std::uint32_t> words);
/// Puts them back.
void merge_plane(DType dtype, int plane, std::span<const std::uint32_t> words, std::byte* elements);

} // namespace tx::runtime
