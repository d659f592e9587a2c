add_library(texelate)
add_library(texelate::texelate ALIAS texelate)
texelate_configure(texelate)
set_target_properties(texelate PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(texelate PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
target_compile_definitions(texelate PRIVATE TEXELATE_VERSION="${PROJECT_VERSION}")

texelate_add_folders(texelate core io plot expr plan glsl gl runtime array algorithm stream linalg som)
texelate_embed(texelate NAMESPACE tx::glsl FUNCTION shader_file ROOT ${PROJECT_SOURCE_DIR}/shaders GLOB *.glsl)
texelate_embed(texelate NAMESPACE tx FUNCTION asset_file ROOT ${PROJECT_SOURCE_DIR}/assets GLOB *.csv *.html *.css *.js)

find_package(Threads REQUIRED)
target_link_libraries(texelate PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
texelate_use(texelate fast_float json stb zlib)
