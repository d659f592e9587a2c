# A user's project. It sets no language level, since the package brings C++20 with it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

if(FETCHCONTENT_SOURCE_DIR_TEXELATE)
  include(FetchContent)
  FetchContent_Declare(texelate SOURCE_DIR ${FETCHCONTENT_SOURCE_DIR_TEXELATE})
  FetchContent_MakeAvailable(texelate)
  add_executable(by-fetch-content main.cpp)
  target_link_libraries(by-fetch-content PRIVATE texelate::texelate)
  return()
endif()

find_package(texelate 0.1 REQUIRED)
add_executable(by-find-package main.cpp)
target_link_libraries(by-find-package PRIVATE texelate::texelate)

find_package(PkgConfig REQUIRED)
pkg_check_modules(texelate_pc REQUIRED texelate)
find_file(header texelate/texelate.hpp PATHS ${texelate_pc_INCLUDE_DIRS} NO_DEFAULT_PATH REQUIRED)
add_executable(by-pkg-config $<TARGET_OBJECTS:by-find-package>)
target_link_libraries(by-pkg-config PRIVATE ${texelate_pc_LDFLAGS})

add_executable(by-shared $<TARGET_OBJECTS:by-find-package>)
target_link_libraries(by-shared PRIVATE ${SHARED_LIBRARY})
set_target_properties(by-pkg-config by-shared PROPERTIES LINKER_LANGUAGE CXX)
