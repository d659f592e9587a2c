// The PCA start. The nodes go from -1 to 1 times axis 0 across the map, and the same for axis 1 down it.
#include "grid.glsl"

float kernel(int node, int feature) {
    vec2 extent = vec2(place_of(min(2, rows) * cols - 1).x, rows - 1);
    vec2 place = (2.0 * place_of(node) - extent) / max(extent, 1.0);
    precise float value = centre(feature) + (place.x * axes(0, feature) + place.y * axes(1, feature));
    return value;
}
