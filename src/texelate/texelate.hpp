// The whole public API.
#pragma once

#include <texelate/algorithm/group.hpp>
#include <texelate/algorithm/reduce.hpp>
#include <texelate/algorithm/scan.hpp>
#include <texelate/algorithm/search.hpp>
#include <texelate/algorithm/select.hpp>
#include <texelate/algorithm/sort.hpp>
#include <texelate/array/array.hpp>
#include <texelate/array/creation.hpp>
#include <texelate/array/elementwise.hpp>
#include <texelate/array/glsl.hpp>
#include <texelate/array/manipulation.hpp>
#include <texelate/array/pairwise.hpp>
#include <texelate/array/reductions.hpp>
#include <texelate/array/texture.hpp>
#include <texelate/array/tracing.hpp>
#include <texelate/core/assets.hpp>
#include <texelate/core/version.hpp>
#include <texelate/io/codebook.hpp>
#include <texelate/io/npy.hpp>
#include <texelate/io/read.hpp>
#include <texelate/io/write.hpp>
#include <texelate/linalg/solvers.hpp>
#include <texelate/som/som.hpp>
#include <texelate/stream/reduce.hpp>
#include <texelate/stream/tiles.hpp>
