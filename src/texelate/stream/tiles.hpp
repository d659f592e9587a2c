// The loop that feeds a table to the GPU a tile at a time.
#pragma once

#include <texelate/array/array.hpp>
#include <texelate/io/tiles.hpp>

namespace tx::stream {

/// The bytes of textures that a job may plan on: what Limits::memory_bytes and the device leave, less what is in use.
std::int64_t memory_budget(const Context& gpu);

/// How many rows to put in a tile when the work on a row takes `row_bytes` of GPU memory in all; at least 1.
std::int64_t tile_rows(const Context& gpu, std::int64_t row_bytes);

/// Rewinds the source and calls `visit` on this thread for each tile, with the position of its first row, while
/// another thread reads the next. An error on either thread ends the loop and is thrown here.
/// The source's numbers must be of the type Real, or it throws a TypeError.
template <std::floating_point Real = float>
void read_ahead(io::TileSource& source, std::int64_t rows_per_tile,
                const std::function<void(const io::Tile& tile, std::int64_t first_row)>& visit);

/// Uploads a tile of a stream, and calls `work` on this thread meanwhile, with the context's lock held. Work on the
/// tile before that is given this way, or earlier, runs while this one arrives, if there is memory for a spare tile or
/// two.
template <std::floating_point Real = float>
Array<Real> upload_during(const Context& gpu, std::span<const std::type_identity_t<Real>> values, const Shape& shape,
                          const std::function<void()>& work);

template <class Real>
using TileVisitor = std::function<void(const Array<Real>& values, const io::Tile& tile, std::int64_t first_row)>;

/// As read_ahead, with each tile's values uploaded as rows x columns. Uploads overlap the passes of the tile before as
/// long as `visit` evaluates its results but does not bring them to the host.
template <std::floating_point Real = float>
void for_each_tile(const Context& gpu, io::TileSource& source, std::int64_t rows_per_tile,
                   const std::type_identity_t<TileVisitor<Real>>& visit);

} // namespace tx::stream
