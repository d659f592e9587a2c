if(NOT TEXELATE_BUILD_DEMOS)
  return()
endif()

# Each lesson checks its own claims.
foreach(lesson RANGE 1 9)
  add_test(NAME lesson-${lesson} COMMAND texelate-course ${lesson})
endforeach()

# One set of checks, linked with the solutions for the suite, and on request with a student's answers.
add_library(texelate_exercise_checks OBJECT exercises.cpp)
texelate_configure(texelate_exercise_checks)
texelate_use(texelate_exercise_checks doctest)
target_include_directories(texelate_exercise_checks PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(texelate_exercise_checks PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_libraries(texelate_exercise_checks PRIVATE texelate texelate_demo_support)

texelate_add_demo_program(test-course ${PROJECT_SOURCE_DIR}/demos/course/solutions/solutions.cpp)
texelate_add_demo_program(check-exercises EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/demos/course/exercises/exercises.cpp)
foreach(target test-course check-exercises)
  target_link_libraries(${target} PRIVATE texelate_exercise_checks texelate_test_main)
endforeach()
add_test(NAME course COMMAND test-course)

# A mistyped name must not tell a student that all is well. CTest checks a status or a message, so each has a test.
add_test(NAME course.no-match.status COMMAND test-course -tc=no-such-exercise)
set_tests_properties(course.no-match.status PROPERTIES WILL_FAIL ON)
add_test(NAME course.no-match.message COMMAND test-course -tc=no-such-exercise)
set_tests_properties(course.no-match.message PROPERTIES PASS_REGULAR_EXPRESSION "no test case matches"
                                                        FAIL_REGULAR_EXPRESSION SUCCESS)

# Most of these tests' time goes into llvmpipe's compiler, and these settings halve it.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT GALLIVM_PERF=nopt LP_NATIVE_VECTOR_WIDTH=128)
