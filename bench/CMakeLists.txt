add_executable(texelate-bench)
texelate_configure(texelate-bench)
texelate_add_folders(texelate-bench .)
target_link_libraries(texelate-bench PRIVATE texelate)
