// libFuzzer's entry point. The last byte picks the file's name and the options, and the rest is the file.
#include <texelate/core/error.hpp>
#include <texelate/core/text.hpp>
#include <texelate/io/read.hpp>

#include <zip.h>

#include <cstdlib>

namespace {

/// A workbook whose every part but the links is this XML. Random changes to a zip archive would only fail its
/// checksums.
std::string workbook_of(std::string_view xml) {
    const std::string main = tx::concat("<w><sheet name='a' id='1'/>", xml, "</w>");
    const std::pair<const char*, std::string_view> parts[] = {
        {"_rels/.rels", "<r Id='1' Type='officeDocument' Target='workbook'/>"},
        {"_rels/workbook.rels", "<l><r Id='1' Type='worksheet' Target='x'/><r Id='2' Type='styles' Target='x'/>"
                                "<r Id='3' Type='sharedStrings' Target='x'/></l>"},
        {"workbook", main},
        {"x", xml}};
    zip_source_t* const buffer = zip_source_buffer_create(nullptr, 0, 0, nullptr);
    zip_source_keep(buffer);
    zip_t* const archive = zip_open_from_source(buffer, ZIP_TRUNCATE, nullptr);
    for (const auto& [name, text] : parts) {
        const auto index = zip_file_add(archive, name, zip_source_buffer(archive, text.data(), text.size(), 0), 0);
        zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
    }
    zip_close(archive);
    std::string bytes(1 << 13, '\0');
    zip_source_open(buffer);
    bytes.resize(zip_source_read(buffer, bytes.data(), bytes.size()));
    zip_source_free(buffer);
    return bytes;
}

} // namespace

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
    case 10: options.compensate = true; break;
    case 11: options.parse = {"1"}; break;
    case 12: options.all_cells = true; break;
    default: break;
    }
    // A few bytes of libsvm can stand for a large table, which is valid but slow.
    options.features = 64;
    try {
        const std::string bytes(reinterpret_cast<const char*>(data), size - 1);
        const tx::Table table =
            tx::io::parse_table(choice & 64 ? workbook_of(bytes) : bytes, choice & 16 ? "a.dat" : "a", options);
        if (table.rows < 1 || std::ssize(table.values) != table.rows * table.columns()) std::abort();
        for (const tx::TextColumn& column : table.text)
            if (std::ssize(column.values) != table.rows) std::abort();
    } catch (const tx::FileError&) {
    } catch (const tx::LimitError&) {
    }
    return 0;
}
