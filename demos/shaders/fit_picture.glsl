// Scales the middle square of a picture's bytes to side x side colours. Each is the mean of 4 x 4 samples.
vec3 kernel(int i, int j) {
    int square = min(bytes_shape.x, bytes_shape.y);
    ivec2 corner = (bytes_shape.xy - square) / 2;
    ivec3 total = ivec3(0);
    for (int k = 0; k < 16; ++k) {
        ivec2 eighths = 8 * ivec2(i, j) + 2 * ivec2(k / 4, k % 4) + 1;
        ivec2 place = corner + eighths * square / (8 * side);
        total += bytes_vec3(place.x, place.y);
    }
    return vec3(total) / (16.0 * 255.0);
}
