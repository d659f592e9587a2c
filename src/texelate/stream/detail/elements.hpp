// An array file or a source of rows, as one run of elements that can be cut anywhere.
#pragma once

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/detail/text_source.hpp>

namespace tx::stream::detail {

/// Consecutive elements: floats in the tile, or integers as 32-bit words.
struct Chunk {
    std::int64_t count = 0;
    io::Tile tile;
    std::vector<std::int32_t> low;
    /// Empty when every integer fits its low word.
    std::vector<std::int32_t> high;
};

class Elements {
public:
    /// The length of a first axis that is known only once it has been read.
    static constexpr std::int64_t unknown = -1;

    /// The source must outlive this.
    Elements(io::TileSource& source, std::string label)
        : name(std::move(label)), lengths{unknown, source.columns()}, source_(&source) {
        if (source.columns() < 1) throw ShapeError(name + " has no columns");
        source.rewind();
    }

    Elements(const std::string& path, const io::ReadOptions& options) {
        const auto input = io::detail::Input::open(path, options.poll);
        name = input.name();
        if (!io::detail::chooses_columns(options)) array_ = io::detail::ArrayFile::open(input, options);
        if (!array_) table_ = io::detail::open_input(input, options);
        source_ = array_ ? array_.get() : table_.get();
        lengths = array_ ? array_->shape().lengths() : std::vector{unknown, source_->columns()};
        integral = array_ && array_->integral() && !array_->has_missing(); // Only a float can be NaN.
    }

    /// Reads the next `count` elements, or fewer at the end.
    void read(std::int64_t count, Chunk& chunk) {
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

    const Table& header() const { return source_->header(); }

    std::string name;
    std::vector<std::int64_t> lengths;
    /// Whether it gives integers; clear this to get floats.
    bool integral = false;

private:
    void read_integers(Chunk& chunk) {
        array_->read_integers(position_, chunk.count, integers_);
        chunk.low.assign(integers_.begin(), integers_.end());
        chunk.high.clear();
        if (std::equal(integers_.begin(), integers_.end(), chunk.low.begin())) return;
        for (const std::int64_t value : integers_) chunk.high.push_back(static_cast<std::int32_t>(value >> 32));
    }

    bool read_rows(std::int64_t rows, io::Tile& tile) {
        if (!source_->read(rows, tile)) {
            tile.values = {};
            return false;
        }
        if (tile.rows < 1 || tile.rows > rows || std::ssize(tile.values) != tile.rows * lengths[1])
            throw ShapeError(concat(name, " gave ", tile.values.size(), " values as ", tile.rows, " rows of ",
                                    lengths[1], " when asked for ", rows));
        return true;
    }

    // A file is open as one of these two.
    std::unique_ptr<io::detail::ArrayFile> array_;
    std::unique_ptr<io::TileSource> table_;
    io::TileSource* source_ = nullptr;
    std::int64_t position_ = 0; // In the array.
    std::vector<std::int64_t> integers_;
    io::Tile rest_; // Rows that were cut; its values shrink as they are taken.
};

} // namespace tx::stream::detail
