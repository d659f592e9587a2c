// Reading a texture of the host application, which has any width and one or four channels.
// Its shape is (the first element of this page, width, log2(channels), the last element).

float host_element(sampler2D image, uvec4 shape, uint index) {
    index = min(index + shape.x, shape.w);
    uint pixel = index >> shape.z;
    return texelFetch(image, ivec2(pixel % shape.y, pixel / shape.y), 0)[index - (pixel << shape.z)];
}

vec4 host_element(sampler2D image, uvec4 shape, uvec4 index) {
    return vec4(host_element(image, shape, index.x), host_element(image, shape, index.y),
                host_element(image, shape, index.z), host_element(image, shape, index.w));
}
