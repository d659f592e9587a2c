#include <texelate/core/memory.hpp>

#include <memory>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace tx::detail {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge = 2 << 20;
    // It is only advice, so a refusal does not matter.
    if (bytes >= 2 * huge && std::align(huge, huge, start, bytes)) madvise(start, bytes / huge * huge, MADV_HUGEPAGE);
#endif
}

} // namespace tx::detail
