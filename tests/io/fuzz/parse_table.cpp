// libFuzzer's entry point. The last byte picks the file's name and the options, and the rest is the file.
#include <texelate/core/error.hpp>
#include <texelate/io/read.hpp>

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    const unsigned choice = data[size - 1];
    tx::io::ReadOptions options;
    switch (choice % 16) {
    case 1: options.header = true; break;
    case 2: options.header = false; break;
    case 3: options.decimal = ','; break;
    case 4: options.delimiter = ' '; break;
    case 5: options.skip_lines = 1; break;
    case 6: options.skip_units = 1; break;
    case 7: options.skip_footer = 1; break;
    case 8: options.weight = "1"; break;
    case 9: options.text = {"-1"}; break;
    default: break;
    }
    // A few bytes of libsvm can stand for a large table, which is valid but slow.
    options.features = 64;
    try {
        const tx::Table table =
            tx::io::parse_table({reinterpret_cast<const char*>(data), size - 1}, choice & 16 ? "a.dat" : "a", options);
        if (table.rows < 1 || std::ssize(table.values) != table.rows * table.columns()) std::abort();
        for (const tx::TextColumn& column : table.text)
            if (std::ssize(column.values) != table.rows) std::abort();
    } catch (const tx::FileError&) {
    }
    return 0;
}
