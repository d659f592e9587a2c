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

template <std::floating_point Real>
void read_ahead(io::TileSource& source, std::int64_t rows_per_tile,
                const std::function<void(const io::Tile&, std::int64_t)>& visit) {
    if (rows_per_tile < 1) throw ArgumentError(concat("a tile cannot have ", rows_per_tile, " rows"));
    if (source.header().dtype != dtype_of<Real>)
        throw TypeError(
            concat("the source's numbers are ", source.header().dtype, ", where ", dtype_of<Real>, " is needed"));
    source.rewind();
    const std::int64_t columns = source.columns();
    std::int64_t first_row = 0;
    detail::overlap<io::Tile>(
        [&](io::Tile& tile) { return source.read(rows_per_tile, tile); },
        [&](const io::Tile& tile) {
            dynamic::expect_size("tile", {tile.rows, columns}, std::ssize(tile.numbers<Real>().values));
            visit(tile, first_row);
            first_row += tile.rows;
        });
}

template <std::floating_point Real>
Array<Real> upload_during(const Context& gpu, std::span<const std::type_identity_t<Real>> values, const Shape& shape,
                          const std::function<void()>& work) {
    return {gpu.engine(), gpu.upload_bytes(dtype_of<Real>, values.data(), std::ssize(values), shape, work)};
}

template <std::floating_point Real>
void for_each_tile(const Context& gpu, io::TileSource& source, std::int64_t rows_per_tile,
                   const std::type_identity_t<TileVisitor<Real>>& visit) {
    const std::int64_t columns = source.columns();
    read_ahead<Real>(source, rows_per_tile, [&](const io::Tile& tile, std::int64_t first_row) {
        visit(upload_during<Real>(gpu, tile.numbers<Real>().values, {tile.rows, columns}, [] {}), tile, first_row);
    });
}

template void read_ahead<float>(io::TileSource&, std::int64_t,
                                const std::function<void(const io::Tile&, std::int64_t)>&);
template void read_ahead<double>(io::TileSource&, std::int64_t,
                                 const std::function<void(const io::Tile&, std::int64_t)>&);
template Array<float> upload_during<float>(const Context&, std::span<const float>, const Shape&,
                                           const std::function<void()>&);
template Array<double> upload_during<double>(const Context&, std::span<const double>, const Shape&,
                                             const std::function<void()>&);
template void for_each_tile<float>(const Context&, io::TileSource&, std::int64_t, const TileVisitor<float>&);
template void for_each_tile<double>(const Context&, io::TileSource&, std::int64_t, const TileVisitor<double>&);

} // namespace tx::stream
