# The jobs that only C++ offers, as a library that run.py loads.
add_library(texelate-bench MODULE texelate.cpp)
texelate_configure(texelate-bench)
target_link_libraries(texelate-bench PRIVATE texelate)
set_target_properties(texelate-bench PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT APPLE AND NOT WIN32)
  target_link_options(texelate-bench PRIVATE LINKER:--exclude-libs,ALL) # The Python package has its own copy.
endif()

# The raw shaders that kernels are measured against use the demos' OpenGL objects.
if(TARGET texelate_demo_support)
  add_executable(texelate-bench-kernels kernels/main.cpp)
  texelate_configure(texelate-bench-kernels)
  texelate_embed(texelate-bench-kernels NAMESPACE bench FUNCTION shader_file ROOT ${CMAKE_CURRENT_SOURCE_DIR}/kernels GLOB *.glsl)
  target_include_directories(texelate-bench-kernels PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(texelate-bench-kernels PRIVATE texelate texelate_demo_support)
  if(TEXELATE_BUILD_TESTS)
    add_test(NAME bench-kernels COMMAND texelate-bench-kernels --check)
  endif()
endif()
