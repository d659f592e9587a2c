#include <texelate/stream/detail/elements.hpp>

#include <texelate/io/detail/columns.hpp>

#include <algorithm>

namespace tx::stream::detail {

Elements::Elements(io::TileSource& source, std::string label)
    : name(std::move(label)), lengths{unknown, source.columns()}, source_(&source) {
    if (source.columns() < 1) throw ShapeError(name + " has no columns");
    source.rewind();
}

Elements::Elements(const std::string& path, const io::ReadOptions& options) {
    const auto input = io::detail::Input::open(path, options.poll);
    name = input.name();
    auto array = io::detail::ArrayFile::open(input, options.format);
    if (array && !io::detail::chooses_columns(options)) {
        lengths = array->shape().lengths();
        array->read_as_table(options);
        integral = array->integral() && !array->has_missing(); // Only a float can be NaN.
        array_ = std::move(array);
        return;
    }
    owned_ = array ? io::detail::open_array(std::move(*array), options) : io::detail::open_text(input, options);
    source_ = owned_.get();
    lengths = {unknown, source_->columns()};
}

std::vector<std::string> Elements::column_names() const {
    return source_ && source_->header().named ? source_->header().names : std::vector<std::string>{};
}

void Elements::read_integers(Chunk& chunk) {
    array_->read_integers(position_, chunk.count, integers_);
    chunk.low.assign(integers_.begin(), integers_.end());
    chunk.high.clear();
    if (std::equal(integers_.begin(), integers_.end(), chunk.low.begin())) return;
    for (const std::int64_t value : integers_) chunk.high.push_back(static_cast<std::int32_t>(value >> 32));
}

bool Elements::read_rows(std::int64_t rows, io::Tile& tile) {
    if (!source_->read(rows, tile)) {
        tile.values = {};
        return false;
    }
    if (tile.rows < 1 || tile.rows > rows || std::ssize(tile.values) != tile.rows * lengths[1])
        throw ShapeError(concat(name, " gave ", tile.values.size(), " values as ", tile.rows, " rows of ", lengths[1],
                                " when asked for ", rows));
    return true;
}

void Elements::read(std::int64_t count, Chunk& chunk) {
    io::Tile& tile = chunk.tile;
    if (array_) {
        chunk.count = std::min(count, array_->shape().size() - position_);
        integral ? read_integers(chunk) : array_->read_floats(position_, chunk.count, tile);
        position_ += chunk.count;
        return;
    }
    if (rest_.values.empty() && count % lengths[1] == 0) {
        read_rows(count / lengths[1], tile);
    } else {
        tile.storage.clear();
        for (std::int64_t wanted = count; wanted > 0; wanted = count - std::ssize(tile.storage)) {
            if (rest_.values.empty() && !read_rows(ceil_div(wanted, lengths[1]), rest_)) break;
            const auto part = rest_.values.first(std::min<std::size_t>(wanted, rest_.values.size()));
            tile.storage.insert(tile.storage.end(), part.begin(), part.end());
            rest_.values = rest_.values.subspan(part.size());
        }
        tile.values = tile.storage;
    }
    chunk.count = std::ssize(tile.values);
}

} // namespace tx::stream::detail
