// Arrays to and from .npy files.
#include "io/files.hpp"

TEST_CASE("an array of any type is loaded from a .npy file and saved as the same file") {
    const test::Scratch scratch;
    for (const tx::TypeTraits& type : tx::type_table) {
        INFO(std::string(type.name));
        std::mt19937 random(1);
        std::vector<std::byte> bytes(21 * type.bytes);
        // With this bit clear no float is NaN, and with the other set none is subnormal.
        for (std::byte& byte : bytes)
            byte = std::byte(type.dtype == tx::DType::boolean ? random() % 2 : (random() & 0xBF) | 0x10);
        tx::io::write_npy_bytes(scratch / "in.npy", type.dtype, bytes, {3, 7});
        const tx::AnyArray x = tx::stream::load_npy(test::gpu(), scratch / "in.npy");
        CHECK(x.dtype() == type.dtype);
        CHECK(x.shape() == tx::Shape{3, 7});
        tx::stream::save_npy(scratch / "out.npy", x);
        CHECK(tx::io::read_file(scratch / "out.npy") == tx::io::read_file(scratch / "in.npy"));
    }
    const std::string path = scratch.file("in.npy", test::npy<double>("<f8", {0.1, -1e300}, {2}));
    tx::stream::save_npy(path, tx::Array<double>(tx::stream::load_npy(test::gpu(), path)) * 3);
    CHECK(tx::io::read_file(path) == test::npy<double>("<f8", {0.1 * 3, -1e300 * 3}, {2}));
}
