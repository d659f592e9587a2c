// An array file or a source of rows, as one run of elements that can be cut anywhere.
#pragma once

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/detail/text_source.hpp>

namespace tx::stream::detail {

/// Consecutive elements: the numbers of the tile, or integers.
struct Chunk {
    std::int64_t count = 0;
    DType dtype = DType::float32;
    const void* data = nullptr;

    // One of these holds the data. Integers take 32 bits if they all fit.
    io::Tile tile;
    std::vector<std::int32_t> narrow;
    std::vector<std::int64_t> wide;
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
        if (array_) count = std::min(count, array_->shape().size() - position_);
        if (integral) {
            read_integers(count, chunk);
        } else {
            header().dtype == DType::float64 ? read_reals<double>(count, chunk) : read_reals<float>(count, chunk);
        }
        position_ += chunk.count;
    }

    const Table& header() const { return source_->header(); }

    std::string name;
    std::vector<std::int64_t> lengths;
    /// Whether it gives integers; clear this to get floats.
    bool integral = false;

private:
    template <class Values> static void point(Chunk& chunk, const Values& values) {
        chunk.count = std::ssize(values);
        chunk.dtype = dtype_of<typename Values::value_type>;
        chunk.data = values.data();
    }

    void read_integers(std::int64_t count, Chunk& chunk) {
        array_->read_integers(position_, count, chunk.wide);
        chunk.narrow.assign(chunk.wide.begin(), chunk.wide.end());
        std::ranges::equal(chunk.wide, chunk.narrow) ? point(chunk, chunk.narrow) : point(chunk, chunk.wide);
    }

    template <class Real> void read_reals(std::int64_t count, Chunk& chunk) {
        auto& [values, storage] = chunk.tile.numbers<Real>();
        std::span<const Real>& rest = rest_.numbers<Real>().values;
        if (array_) {
            array_->read_floats(position_, count, chunk.tile);
        } else if (rest.empty() && count % lengths[1] == 0) {
            read_rows<Real>(count / lengths[1], chunk.tile);
        } else {
            storage.clear();
            for (std::int64_t wanted = count; wanted > 0; wanted = count - std::ssize(storage)) {
                if (rest.empty() && !read_rows<Real>(ceil_div(wanted, lengths[1]), rest_)) break;
                const auto part = rest.first(std::min<std::size_t>(wanted, rest.size()));
                storage.insert(storage.end(), part.begin(), part.end());
                rest = rest.subspan(part.size());
            }
            values = storage;
        }
        point(chunk, values);
    }

    template <class Real> bool read_rows(std::int64_t rows, io::Tile& tile) {
        std::span<const Real>& values = tile.numbers<Real>().values;
        if (!source_->read(rows, tile)) {
            values = {};
            return false;
        }
        if (tile.rows < 1 || tile.rows > rows || std::ssize(values) != tile.rows * lengths[1])
            throw ShapeError(concat(name, " gave ", values.size(), " values of ", dtype_of<Real>, " as ", tile.rows,
                                    " rows of ", lengths[1], " when asked for ", rows));
        return true;
    }

    // A file is open as one of these two.
    std::unique_ptr<io::detail::ArrayFile> array_;
    std::unique_ptr<io::TileSource> table_;
    io::TileSource* source_ = nullptr;
    std::int64_t position_ = 0;
    io::Tile rest_; // Rows that were cut; its values shrink as they are taken.
};

} // namespace tx::stream::detail
