if(NOT TEXELATE_BUILD_DEMOS)
  return()
endif()

add_test(NAME time-machine COMMAND texelate-time-machine --small)
