// The elements of a .npy or IDX file, in row-major order whatever their type and order on disk.
#pragma once

#include <texelate/io/detail/columns.hpp>
#include <texelate/io/npy.hpp>

namespace tx::io::detail {

/// numpy's code for a type, without the byte order: its initial and its size, such as "u2".
std::string npy_code(const TypeTraits& type);

class ArrayFile final : public FileSource {
public:
    /// The array in an input, or null if the input is meant as text. Throws if the header promises too much, or
    /// complex numbers. Numbers among the options' missing words are read as NaN, and the first read of floats adds
    /// notes on the columns.
    static std::unique_ptr<ArrayFile> open(const Input& input, const ReadOptions& options = {});
    /// The whole array in an input, complex or not, in its own type.
    static HostBytes read_stored(const Input& input);

    const Shape& shape() const { return shape_; }
    /// Whether the elements are integers or bools.
    bool integral() const { return kind_ != 'f'; }
    /// Whether any element is missing by those words. Unless there are none, this reads the array.
    bool has_missing() const;

    /// Makes it a source of rows: one for each index of its first axis.
    void make_table(const ReadOptions& options);
    std::int64_t rows() override { return shape_.rank() > 0 ? shape_[0] : 1; }
    void seek(std::int64_t row) override { row_ = std::clamp<std::int64_t>(row, 0, rows()); }

    /// All the elements, without the notes. Throws a LimitError if they cannot fit in memory.
    std::vector<float> read_whole();
    /// Points the tile's numbers at `count` elements, of the header's type. Throws if one is too large for it.
    void read_floats(std::int64_t first, std::int64_t count, Tile& tile);
    /// The same for an integral array, exactly.
    void read_integers(std::int64_t first, std::int64_t count, std::vector<std::int64_t>& out) const;

private:
    ArrayFile(const Input& input, const ReadOptions& options) : FileSource(input, options) {}
    static std::unique_ptr<ArrayFile> open_any(const Input& input, const ReadOptions& options);
    bool read_all(std::int64_t count, Tile& tile) override;
    template <class Real> void read_reals(std::int64_t first, std::int64_t count, Tile& tile);
    /// Throws a LimitError unless memory holds so many bytes for each element.
    void check_memory(int item) const;
    void read_npy_header();
    void read_idx_header();
    void check_size(const std::vector<std::int64_t>& lengths);
    /// The elements in row-major order and the host's byte order.
    std::shared_ptr<const char> bytes(std::int64_t first, std::int64_t count) const;
    template <class Visit> void for_each(std::int64_t first, std::int64_t count, const Visit& visit) const;
    template <class T> bool is_marker(T value) const;
    void check_columns(ColumnChecks checks);

    Shape shape_;
    char kind_ = 'f'; // numpy's letter: b, i, u, f or c.
    int item_ = 4;
    bool big_endian_ = false;
    bool fortran_ = false;
    std::int64_t start_ = 0;
    std::vector<double> markers_;
    bool noted_rounded_ = false;
    bool noted_tiny_ = false;
};

} // namespace tx::io::detail
