# The suite picks back ends by the command's own flag, so it runs once.
if(TARGET texelate_command)
  texelate_add_suite(cli HOST)
  add_dependencies(test-cli texelate_command)
  target_compile_definitions(test-cli PRIVATE TEXELATE_COMMAND="$<TARGET_FILE:texelate_command>")
endif()
