#include <texelate/io/npy.hpp>

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/write.hpp>

#include <bit>

namespace tx::io {
namespace {

template <class T> void write_elements(const std::string& path, std::span<const T> values, const Shape& shape) {
    if (std::ssize(values) != shape.size())
        throw ShapeError(concat("write_npy: ", values.size(), " values do not fill the shape ", shape));
    write_npy_bytes(path, dtype_of<T>, std::as_bytes(values), shape);
}

} // namespace

HostArray read_npy(const std::string& path) {
    const detail::Input input = detail::Input::open(path);
    const auto array = detail::ArrayFile::open(input);
    if (!array) input.fail("this is not a .npy file");
    return {array->shape(), array->read_whole()};
}

HostBytes read_npy_bytes(const std::string& path) { return detail::ArrayFile::read_stored(detail::Input::open(path)); }

void write_npy_bytes(const std::string& path, DType dtype, std::span<const std::byte> bytes, const Shape& shape) {
    const int item = traits(dtype).bytes;
    if (std::ssize(bytes) % item != 0 || std::ssize(bytes) / item != shape.size())
        throw ShapeError(
            concat("write_npy_bytes: ", bytes.size(), " bytes do not fill the shape ", shape, " of ", dtype));
    const char order = item == 1 ? '|' : std::endian::native == std::endian::big ? '>' : '<';
    FileWriter file(path);
    file.write(npy_header(order + detail::npy_code(traits(dtype)), shape));
    file.write({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    file.commit();
}

std::string npy_header(std::string_view type, const Shape& shape) {
    std::string header = concat("{'descr': '", type, "', 'fortran_order': False, 'shape': ", shape, ", }");
    // The elements start at a multiple of 64 bytes.
    header.resize(round_up(std::ssize(header) + 11, 64) - 11, ' ');
    header += '\n';
    return concat("\x93NUMPY\x01", '\0', static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256),
                  header);
}

void write_npy(const std::string& path, std::span<const float> values, const Shape& shape) {
    write_elements(path, values, shape);
}
void write_npy(const std::string& path, std::span<const double> values, const Shape& shape) {
    write_elements(path, values, shape);
}
void write_npy(const std::string& path, std::span<const std::int32_t> values, const Shape& shape) {
    write_elements(path, values, shape);
}
void write_npy(const std::string& path, std::span<const std::int64_t> values, const Shape& shape) {
    write_elements(path, values, shape);
}

} // namespace tx::io
