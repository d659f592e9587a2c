// Host memory for large results.
#pragma once

#include <cstddef>

namespace tx::detail {

/// Asks the system for huge pages in memory that has not been touched yet, if it is large. Faulting in small pages
/// takes several times as long as downloading what fills them.
void prefer_huge_pages(void* start, std::size_t bytes);

} // namespace tx::detail
