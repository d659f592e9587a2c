#include <texelate/stream/tiles.hpp>

#include <texelate/core/text.hpp>
#include <texelate/stream/detail/overlap.hpp>

namespace tx::stream {

std::int64_t memory_budget(const Context& gpu) {
    // Other programs need some of the device too. One that states no size, such as a software renderer or a GPU that is
    // part of the processor, shares the host's memory with the data.
    const std::int64_t own = gpu.device().memory_bytes;
    const std::int64_t usable = own > 0 ? own / 5 * 4 : io::host_memory_bytes() / 4;
    const Counters now = gpu.counters();
    return std::max<std::int64_t>(0,
                                  std::min(usable, gpu.limits().memory_bytes) - now.texture_bytes + now.pooled_bytes);
}

std::int64_t tile_rows(const Context& gpu, std::int64_t row_bytes) {
    if (row_bytes < 1) throw ArgumentError(concat("tile_rows: a row cannot take ", row_bytes, " bytes"));
    // Two tiles are under way at once. Beyond 512 MiB a tile is no quicker, and only delays the first pass.
    return std::max<std::int64_t>(1, std::min<std::int64_t>(memory_budget(gpu) / 2, 512 << 20) / row_bytes);
}

void read_ahead(io::TileSource& source, std::int64_t rows_per_tile,
                const std::function<void(const io::Tile&, std::int64_t)>& visit) {
    if (rows_per_tile < 1) throw ArgumentError(concat("a tile cannot have ", rows_per_tile, " rows"));
    source.rewind();
    const std::int64_t columns = source.columns();
    std::int64_t first_row = 0;
    detail::overlap<io::Tile>([&](io::Tile& tile) { return source.read(rows_per_tile, tile); },
                              [&](const io::Tile& tile) {
                                  dynamic::expect_size("tile", {tile.rows, columns}, std::ssize(tile.values));
                                  visit(tile, first_row);
                                  first_row += tile.rows;
                              });
}

Array<float> upload_during(const Context& gpu, std::span<const float> values, const Shape& shape,
                           const std::function<void()>& work) {
    return {gpu.engine(), gpu.upload_bytes(DType::float32, values.data(), std::ssize(values), shape, work)};
}

void for_each_tile(const Context& gpu, io::TileSource& source, std::int64_t rows_per_tile,
                   const std::function<void(const Array<float>&, const io::Tile&, std::int64_t)>& visit) {
    const std::int64_t columns = source.columns();
    read_ahead(source, rows_per_tile, [&](const io::Tile& tile, std::int64_t first_row) {
        visit(upload_during(gpu, tile.values, {tile.rows, columns}, [] {}), tile, first_row);
    });
}

} // namespace tx::stream
