# The texelate command. All but main() is a library, which texelate-mpi shares.
add_library(texelate_cli STATIC)
texelate_configure(texelate_cli)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(main|parse)\\.cpp$")
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP cli)
target_sources(texelate_cli PRIVATE ${sources} parse.cpp)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  set_source_files_properties(parse.cpp PROPERTIES COMPILE_OPTIONS -O0) # Optimising CLI11 takes long and gains nothing.
endif()
target_link_libraries(texelate_cli PUBLIC texelate)
texelate_use(texelate_cli cli11)

add_executable(texelate_command main.cpp)
texelate_configure(texelate_command)
set_target_properties(texelate_command PROPERTIES OUTPUT_NAME texelate)
target_link_libraries(texelate_command PRIVATE texelate_cli)

add_subdirectory(../mpi mpi)
