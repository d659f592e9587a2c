#include <texelate/stream/npy.hpp>

#include <texelate/array/creation.hpp>
#include <texelate/io/npy.hpp>

namespace tx::stream {

AnyArray load_npy(const Context& gpu, const std::string& path) {
    const io::HostBytes host = io::read_npy_bytes(path);
    return dynamic::upload(gpu, host.dtype, host.bytes.data(), host.shape);
}

void save_npy(const std::string& path, const AnyArray& x) {
    dynamic::evaluate({x}); // One that is far too large is then refused before the host makes room.
    std::vector<std::byte> bytes(x.size() * traits(x.dtype()).bytes);
    x.read_bytes(bytes.data());
    io::write_npy_bytes(path, x.dtype(), bytes, x.shape());
}

} // namespace tx::stream
