texelate_add_suite(io HOST)
texelate_use(test-io zlib)
