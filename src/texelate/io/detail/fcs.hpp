// Flow Cytometry Standard files, versions 2.0 to 3.1: a row for each event, and a column for each channel.
#pragma once

#include <texelate/io/detail/input.hpp>
#include <texelate/io/tiles.hpp>

namespace tx::io::detail {

/// The most channels, and the most bytes of keywords.
inline constexpr std::int64_t max_channels = 1024;
inline constexpr std::int64_t max_keyword_bytes = 1 << 24;

bool looks_like_fcs(const Input& input);
std::unique_ptr<TileSource> open_fcs(const Input& input, const ReadOptions& options);

} // namespace tx::io::detail
