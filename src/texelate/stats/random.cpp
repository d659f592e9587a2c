#include <texelate/stats.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/core/text.hpp>
#include <texelate/ops/sort/sort.hpp>

namespace tx {

Array<std::int32_t> random_permutation(const Context& gpu, Index count, std::uint64_t seed) {
    if (count.value < 0 || count.value > INT32_MAX)
        throw ArgumentError(
            concat("random_permutation: the count must be from 0 to ", INT32_MAX, ", not ", count.value));
    // Keys of 32 bits would tie, and ties keep their order. Two stable sorts order by 64.
    const Array<std::uint32_t> keys = random_bits(gpu, {2, count}, seed);
    return sort_by_key(at(keys, 0), argsort(at(keys, 1))).second;
}

AnyArray dynamic::random_integers(const Context& gpu, std::int64_t low, std::int64_t high, const Shape& shape,
                                  std::uint64_t seed, DType dtype) {
    if (!detail::is_integer(dtype)) throw TypeError(concat("random_integers: ", dtype, " is not an integer type"));
    if (low >= high || !Number(low).fits(dtype) || !Number(high - 1).fits(dtype))
        throw ArgumentError(concat("random_integers: the range from ", low, " to below ", high,
                                   " is empty, or does not fit in ", dtype));
    // The whole part of the range times a random fraction of 96 bits, so no value's chance is off by over 2^-32 of it.
    const std::uint64_t range = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low), mask = UINT32_MAX;
    const Array<std::uint32_t> words = random_bits(gpu, {shape.size(), 4}, seed);
    Array<std::uint64_t> whole = zeros<std::uint64_t>(gpu, {shape.size()});
    for (int i = 0; i < 3; ++i) {
        const Array<std::uint64_t> word = tx::at(words, i, 1).astype<std::uint64_t>();
        whole = word * (range >> 32) + (whole >> 32) + ((word * (range & mask) + (whole & mask)) >> 32);
    }
    return reshape(astype(whole + static_cast<std::uint64_t>(low), dtype), shape);
}

} // namespace tx
