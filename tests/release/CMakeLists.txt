# What was written against a release, or stored by one, must keep working. tests/python/test_release.py runs the rest.
if(TEXELATE_INSTALL AND TARGET texelate_command AND NOT BUILD_SHARED_LIBS AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_test(NAME release COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-programs ${PROJECT_BINARY_DIR})
  set_tests_properties(release PROPERTIES LABELS tools ENVIRONMENT CXX=${CMAKE_CXX_COMPILER})
endif()
