# What the programs that make their own GL calls share. It needs neither the engine nor a window system.
add_library(texelate_demo_support STATIC)
texelate_configure(texelate_demo_support)
texelate_add_folders(texelate_demo_support support history)
target_include_directories(texelate_demo_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(texelate_demo_support PRIVATE ${CMAKE_DL_LIBS})
texelate_embed(texelate_demo_support NAMESPACE demo FUNCTION embedded_file ROOT ${CMAKE_CURRENT_SOURCE_DIR} GLOB *.glsl *.fp)
set(extensions
    GL_ARB_fragment_program GL_NV_float_buffer GL_NV_fragment_program GL_NV_vertex_program EGL_EXT_device_enumeration
    EGL_EXT_device_query EGL_EXT_platform_base EGL_EXT_platform_device EGL_MESA_platform_surfaceless)
list(JOIN extensions , extensions)
texelate_generate_glad(texelate_demo_support FOLDER ${CMAKE_CURRENT_BINARY_DIR}/glad SOURCES gl.c egl.c
                       ARGS --api gl:compatibility=4.3,egl=1.5 --extensions ${extensions} C_ARGS --loader)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/glad/src/gl.c ${CMAKE_CURRENT_BINARY_DIR}/glad/src/egl.c
                            PROPERTIES COMPILE_OPTIONS "$<$<C_COMPILER_ID:GNU,Clang>:-O0;-w>")

add_executable(texelate-time-machine time_machine.cpp)
texelate_configure(texelate-time-machine)
target_link_libraries(texelate-time-machine PRIVATE texelate_demo_support)
