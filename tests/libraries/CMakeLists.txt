# The C++ forms of the libraries. tests/python/libraries compares them with numpy and scipy.
texelate_add_suite(libraries MODES compute gl41)
