#include <texelate/io/detail/archive.hpp>

#include <texelate/core/encoding.hpp>

#include <expat.h>
#include <zip.h>

namespace tx::io::detail {
namespace {

/// The longest text or tag, and the deepest nesting, which bound the parser's memory.
constexpr std::int64_t max_xml_token = 1 << 22;
constexpr int max_xml_depth = 100;

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

struct XmlReading {
    const XmlVisitor& visitor;
    XML_Parser parser;
    std::string text{};
    int depth = 0;
    std::int64_t since_tag = 0;
    std::exception_ptr error{};

    /// An exception must not pass through Expat, which is C.
    static void guarded(void* self, const auto& step) {
        XmlReading& reading = *static_cast<XmlReading*>(self);
        try {
            if (!reading.error) step(reading);
        } catch (...) {
            reading.error = std::current_exception();
        }
        if (reading.error || reading.depth > max_xml_depth) XML_StopParser(reading.parser, XML_FALSE);
    }

    static void on_open(void* self, const char* name, const char** attributes) {
        guarded(self, [&](XmlReading& reading) {
            ++reading.depth;
            reading.since_tag = 0;
            reading.text.clear();
            if (reading.visitor.open) reading.visitor.open({local_name(name), attributes});
        });
    }

    static void on_close(void* self, const char* name) {
        guarded(self, [&](XmlReading& reading) {
            --reading.depth;
            if (reading.visitor.close) reading.visitor.close(local_name(name), reading.text);
            reading.text.clear();
        });
    }

    static void on_text(void* self, const char* text, int length) {
        guarded(self, [&](XmlReading& reading) { reading.text.append(text, length); });
    }

    /// A document type could define entities that expand without end, and no workbook has one.
    static void on_doctype(void* self, const char*, const char*, const char*, int) {
        XML_StopParser(static_cast<XmlReading*>(self)->parser, XML_FALSE);
    }
};

} // namespace

std::string_view XmlTag::operator[](std::string_view key) const {
    for (const char** pair = attributes; *pair != nullptr; pair += 2)
        if (local_name(pair[0]) == key) return pair[1];
    return {};
}

Archive::Archive(const Input& input) : input_(input) {
    if (input.size() == 0) input.fail("the file is empty");
    bytes_ = input.window(0, input.size(), false);
    zip_source_t* const source = zip_source_buffer_create(bytes_.get(), input.size(), 0, nullptr);
    zip_t* const archive = source != nullptr ? zip_open_from_source(source, ZIP_RDONLY, nullptr) : nullptr;
    if (archive == nullptr) {
        zip_source_free(source);
        input.fail("this is not a whole zip archive, as an .xlsx workbook is; it may be cut short");
    }
    zip_.reset(archive, zip_discard);
}

bool Archive::has(const std::string& part) const {
    return zip_name_locate(zip_.get(), part.c_str(), ZIP_FL_NOCASE) >= 0;
}

void Archive::parse(const std::string& part, std::int64_t most_bytes, const XmlVisitor& visitor) const {
    const std::string name = tx::detail::one_line(part);
    const auto check_size = [&](std::uint64_t bytes) {
        if (bytes > static_cast<std::uint64_t>(most_bytes))
            throw LimitError(input_.about("its part ", name, " unpacks to over the limit of ",
                                          bytes_text(static_cast<double>(most_bytes)), "; save the sheet as CSV"));
    };
    zip_stat_t stated{};
    if (zip_stat(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &stated) == 0) check_size(stated.size);
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(zip_.get(), part.c_str(), ZIP_FL_NOCASE),
                                                                 zip_fclose);
    if (!file) input_.fail("its part ", name, " cannot be read: ", zip_strerror(zip_.get()));
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr), XML_ParserFree);
    if (!parser) throw std::bad_alloc();
    XmlReading reading{visitor, parser.get()};
    XML_SetUserData(parser.get(), &reading);
    XML_SetElementHandler(parser.get(), XmlReading::on_open, XmlReading::on_close);
    XML_SetCharacterDataHandler(parser.get(), XmlReading::on_text);
    XML_SetStartDoctypeDeclHandler(parser.get(), XmlReading::on_doctype);

    std::string block(1 << 16, '\0');
    for (std::int64_t total = 0, count = 1; count > 0;) {
        input_.poll();
        count = zip_fread(file.get(), block.data(), block.size());
        if (count < 0) input_.fail("its part ", name, " is damaged: ", zip_file_strerror(file.get()));
        check_size(total += count);
        if ((reading.since_tag += count) > max_xml_token)
            throw LimitError(input_.about("its part ", name, " has a text of over ", bytes_text(max_xml_token)));
        if (XML_Parse(parser.get(), block.data(), static_cast<int>(count), count == 0) == XML_STATUS_OK) continue;
        if (reading.error) std::rethrow_exception(reading.error);
        input_.fail("its part ", name, " is not a workbook's XML: ", XML_ErrorString(XML_GetErrorCode(parser.get())));
    }
}

} // namespace tx::io::detail
