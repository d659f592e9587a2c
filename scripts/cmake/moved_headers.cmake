# A header that a release installed keeps its path. Where it has moved, a generated one there includes the new.
set(TEXELATE_MOVED_HEADERS ${PROJECT_BINARY_DIR}/moved CACHE INTERNAL "")
set(moves
    algorithm/group=ops/scatter/group algorithm/reduce=ops/reduce/reduce algorithm/scan=ops/scan/scan
    algorithm/search=ops/reduce/search algorithm/select=ops/scan/select algorithm/sort=ops/sort/sort
    array/glsl=ops/reduce/glsl_reducer array/pairwise=ops/nearest/nearest array/reductions=ops/reduce/reductions
    expr/operations=graph/operations)
foreach(move IN LISTS moves)
  string(REGEX MATCH "(.*)=(.*)" matched ${move})
  file(CONFIGURE OUTPUT ${TEXELATE_MOVED_HEADERS}/texelate/${CMAKE_MATCH_1}.hpp
       CONTENT "#pragma once\n#include <texelate/${CMAKE_MATCH_2}.hpp>\n")
endforeach()
