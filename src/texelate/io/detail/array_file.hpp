// The elements of a .npy or IDX file, in row-major order whatever their type and order on disk.
#pragma once

#include <texelate/io/detail/column_checks.hpp>
#include <texelate/io/detail/input.hpp>
#include <texelate/io/tiles.hpp>

namespace tx::io::detail {

class ArrayFile {
public:
    /// The array in an input, or nothing if the input is meant as text. Throws if the header promises too much.
    static std::optional<ArrayFile> open(const Input& input, Format format);

    const Input& input() const { return input_; }
    const Shape& shape() const { return shape_; }
    /// Whether the elements are integers or bools.
    bool integral() const { return kind_ != 'f'; }
    /// What reading has found so far.
    const std::vector<std::string>& notes() const { return notes_; }

    /// From here on, numbers among the options' missing words are read as NaN, and the first read of floats adds notes
    /// on the columns.
    void read_as_table(const ReadOptions& options);
    /// Whether any element is one of those numbers. Unless there are none, this reads the array.
    bool has_missing() const;
    /// Limits those notes to some of the columns.
    void check_only(std::vector<std::int64_t> positions) { checks_->choose(std::move(positions)); }

    /// Points the tile's values at `count` elements. Throws if one is too large for float32.
    void read_floats(std::int64_t first, std::int64_t count, Tile& tile);
    /// The same for an integral array, exactly.
    void read_integers(std::int64_t first, std::int64_t count, std::vector<std::int64_t>& out) const;

private:
    explicit ArrayFile(Input input) : input_(std::move(input)) {}
    void read_npy_header();
    void read_idx_header();
    void check_size(const std::vector<std::int64_t>& lengths);
    /// The elements in row-major order and the host's byte order.
    std::shared_ptr<const char> bytes(std::int64_t first, std::int64_t count) const;
    template <class Visit> void for_each(std::int64_t first, std::int64_t count, const Visit& visit) const;
    template <class T> bool is_marker(T value) const;
    void check_columns(ColumnChecks checks);

    Input input_;
    Shape shape_;
    char kind_ = 'f'; // numpy's letter: b, i, u or f.
    int item_ = 4;
    bool big_endian_ = false;
    bool fortran_ = false;
    std::int64_t start_ = 0;
    std::vector<double> markers_;
    std::optional<ColumnChecks> checks_; // Until they have been made.
    std::vector<std::string> notes_;
    bool noted_rounded_ = false;
    bool noted_tiny_ = false;
};

/// The rows of an array: one for each index of its first axis.
std::unique_ptr<TileSource> open_array(ArrayFile array, const ReadOptions& options);

/// The rows of an input that is not an array.
std::unique_ptr<TileSource> open_text(const Input& input, const ReadOptions& options);

} // namespace tx::io::detail
