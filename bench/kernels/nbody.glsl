// Moves each body, whose fourth number is its mass, by the pull of all the others.
vec4 kernel(int i) {
    vec4 own = bodies_vec4(i);
    vec3 pull = vec3(0.0);
    for (int j = 0; j < bodies_shape.x; ++j) {
        vec4 other = bodies_vec4(j);
        vec3 gap = other.xyz - own.xyz;
        float near = inversesqrt(dot(gap, gap) + 0.01);
        pull += gap * (other.w * near * near * near);
    }
    return vec4(own.xyz + rate * pull, own.w);
}
