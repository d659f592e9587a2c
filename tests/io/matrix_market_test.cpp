#include "files.hpp"

#include <texelate/io/matrix_market.hpp>

TEST_CASE("a Matrix Market file may hold unsigned integers, and start with one %") {
    const test::Scratch scratch;
    for (const char* banner : {"%%MatrixMarket matrix coordinate unsigned-integer general",
                               "%MatrixMarket matrix coordinate integer general"}) {
        const tx::io::Triplets matrix =
            tx::io::read_matrix_market(scratch.file("m.mtx", tx::concat(banner, "\n%\n2 3 1\n2 3 4000000000\n")));
        CHECK(tx::Shape{matrix.rows, matrix.columns} == tx::Shape{2, 3});
        CHECK((matrix.row_indices == std::vector{1} && matrix.column_indices == std::vector{2}));
        CHECK(matrix.values == std::vector{4e9f});
    }
}

TEST_CASE("a Matrix Market value is the float nearest to its text") {
    // The double nearest to this text lies halfway between 1 and the next float.
    const test::Scratch scratch;
    const std::string path =
        scratch.file("m.mtx", "%%MatrixMarket matrix array real general\n1 1\n1.0000000596046448\n");
    CHECK(tx::io::read_matrix_market(path).values == std::vector{1 + 0x1p-23f});
}
