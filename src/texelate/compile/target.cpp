#include <texelate/compile/target.hpp>

#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>

#include <algorithm>
#include <bit>

namespace tx::plan {

void Target::expect_room(std::int64_t elements, DType dtype) const {
    const int bytes = 4 * traits(dtype).planes;
    if (elements > capacity / bytes)
        throw OutOfMemoryError(concat("out of GPU memory: ", elements, " elements take ",
                                      bytes_text(bytes * static_cast<double>(elements)),
                                      ", which would pass the limit of ", bytes_text(static_cast<double>(capacity))));
}

std::int64_t Target::width(std::int64_t elements) const {
    const auto texels = static_cast<std::uint64_t>(ceil_div(elements, 4));
    return std::min<std::int64_t>(std::int64_t{1} << (std::bit_width(texels - 1) + 1) / 2, limits.texture_side);
}

kernel::PagePtr Target::new_page(DType dtype, std::int64_t elements, std::int64_t wanted_width) const {
    const std::int64_t texels = ceil_div(elements, 4);
    std::int64_t across = width(elements);
    if (wanted_width > 0 && across > 32) {
        const std::int64_t least = std::max<std::int64_t>(ceil_div(texels, limits.texture_side), 8);
        const auto wanted = static_cast<std::uint64_t>(std::clamp(wanted_width, least, std::max(least, texels / 16)));
        across = std::min<std::int64_t>(static_cast<std::int64_t>(std::bit_ceil(wanted)), limits.texture_side);
    }
    return std::make_shared<kernel::Page>(kernel::Page{traits(dtype).plane, elements, static_cast<int>(across),
                                                       static_cast<int>(ceil_div(texels, across))});
}

std::vector<kernel::PagePtr> Target::new_pages(DType dtype, std::int64_t elements) const {
    std::vector<kernel::PagePtr> pages;
    for (std::int64_t first = 0; first < elements; first += page())
        for (int plane = 0; plane < traits(dtype).planes; ++plane)
            pages.push_back(new_page(dtype, std::min(page(), elements - first)));
    return pages;
}

} // namespace tx::plan
