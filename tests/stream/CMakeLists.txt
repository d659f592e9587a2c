# Streaming uses only the public API and its tiles here are smaller than any page, so the other modes would add
# nothing but shader compilation.
texelate_add_suite(stream HOST)
add_test(NAME stream.compute COMMAND test-stream "--test-case=tiles may cut*,the tile loop*,a user's source*")
set_tests_properties(stream.compute PROPERTIES ENVIRONMENT TEXELATE_BACKEND=compute)
