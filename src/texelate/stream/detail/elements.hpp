// An array file or a source of rows, as one run of elements that can be cut anywhere.
#pragma once

#include <texelate/io/detail/array_file.hpp>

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
    Elements(io::TileSource& source, std::string label);
    Elements(const std::string& path, const io::ReadOptions& options);

    /// Reads the next `count` elements, or fewer at the end.
    void read(std::int64_t count, Chunk& chunk);
    const std::vector<std::string>& notes() const { return array_ ? array_->notes() : source_->header().notes; }
    /// The names of a table's columns, if it has any.
    std::vector<std::string> column_names() const;

    std::string name;
    std::vector<std::int64_t> lengths;
    /// Whether it gives integers; clear this to get floats.
    bool integral = false;

private:
    void read_integers(Chunk& chunk);
    bool read_rows(std::int64_t rows, io::Tile& tile);

    std::optional<io::detail::ArrayFile> array_;
    std::int64_t position_ = 0;
    std::vector<std::int64_t> integers_;

    std::unique_ptr<io::TileSource> owned_;
    io::TileSource* source_ = nullptr;
    io::Tile rest_; // Rows that were cut; its values shrink as they are taken.
};

} // namespace tx::stream::detail
