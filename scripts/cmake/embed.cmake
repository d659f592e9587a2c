# Writes the source file that texelate_embed() describes. Each file becomes a list of numbers that ends with a zero,
# because MSVC takes no string literal of more than 65,535 bytes.
set(code "#include <string_view>\n\nnamespace ${NAMESPACE} {\nstd::string_view ${FUNCTION}([[maybe_unused]] std::string_view path) {\n")
string(REPEAT "0x..," 24 line)
foreach(file IN LISTS FILES)
  file(RELATIVE_PATH name ${ROOT} ${file})
  file(READ ${file} hex HEX)
  string(REGEX REPLACE ".." "0x\\0," bytes "${hex}")
  string(REGEX REPLACE "${line}" "\\0\n" bytes "${bytes}")
  string(APPEND code "    if (path == \"${name}\") {\n        static const unsigned char bytes[] = {\n${bytes}0};\n"
                     "        return {reinterpret_cast<const char*>(bytes), sizeof bytes - 1};\n    }\n")
endforeach()
file(WRITE ${OUTPUT} "${code}    return {};\n}\n}\n")
