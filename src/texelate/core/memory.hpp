// Host memory: how much there is, and how to fill much of it quickly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tx::detail {

/// The bytes of memory that this process can expect to get.
std::int64_t host_memory_bytes();

/// Asks the system for huge pages in memory that has not been touched yet, if it is large. Faulting in small pages
/// takes several times as long as downloading what fills them.
void prefer_huge_pages(void* start, std::size_t bytes);

} // namespace tx::detail
