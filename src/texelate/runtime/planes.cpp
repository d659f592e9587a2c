#include <texelate/runtime/planes.hpp>

#include <bit>
#include <cstring>

namespace tx::runtime {
namespace {

static_assert(std::endian::native == std::endian::little, "the low word of an element is taken to come first");

/// Where the pieces of a plane lie among the elements.
struct Pieces {
    Pieces(DType dtype, int plane) : first(4 * static_cast<std::size_t>(plane)), step(traits(dtype).bytes) {}
    std::size_t first;
    std::size_t step;
};

template <class Piece, class Value = Piece>
void take(Pieces at, const std::byte* from, std::span<std::uint32_t> words) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        Piece piece;
        std::memcpy(&piece, from + at.first + i * at.step, sizeof piece);
        words[i] = static_cast<std::uint32_t>(+static_cast<Value>(piece));
    }
}

template <class Piece> void put(Pieces at, std::span<const std::uint32_t> words, std::byte* to) {
    for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(to + at.first + i * at.step, &words[i], sizeof(Piece));
}

} // namespace

void split_plane(DType dtype, int plane, const std::byte* elements, std::span<std::uint32_t> words) {
    const auto split = dtype == DType::boolean  ? take<std::uint8_t, bool>
                       : dtype == DType::int8   ? take<std::int8_t>
                       : dtype == DType::uint8  ? take<std::uint8_t>
                       : dtype == DType::int16  ? take<std::int16_t>
                       : dtype == DType::uint16 ? take<std::uint16_t>
                                                : take<std::uint32_t>;
    split({dtype, plane}, elements, words);
}

void merge_plane(DType dtype, int plane, std::span<const std::uint32_t> words, std::byte* elements) {
    const int bytes = traits(dtype).bytes;
    const auto merge = bytes == 1 ? put<std::uint8_t> : bytes == 2 ? put<std::uint16_t> : put<std::uint32_t>;
    merge({dtype, plane}, words, elements);
}

} // namespace tx::runtime
