#include <texelate/io/npy.hpp>

#include <texelate/io/detail/array_file.hpp>
#include <texelate/io/write.hpp>

#include <bit>

namespace tx::io {
namespace {

template <class T> void write_elements(const std::string& path, std::span<const T> values, const Shape& shape) {
    if (std::ssize(values) != shape.size())
        throw ShapeError(concat("write_npy: ", values.size(), " values do not fill the shape ", shape));
    const char order = std::endian::native == std::endian::big ? '>' : '<';
    FileWriter file(path);
    file.write(npy_header(concat(order, std::floating_point<T> ? 'f' : 'i', sizeof(T)), shape));
    file.write({reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    file.commit();
}

} // namespace

HostArray read_npy(const std::string& path) {
    const detail::Input input = detail::Input::open(path);
    const auto array = detail::ArrayFile::open(input);
    if (!array) input.fail("this is not a .npy file");
    return {array->shape(), array->read_whole()};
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
