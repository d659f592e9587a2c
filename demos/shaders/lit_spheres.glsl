#version 410 core
// A scene for the auto-exposure example: three spheres on a chequered floor, in light of any strength.
uniform vec2 size;
uniform float light;
out vec4 radiance;

const vec3 sun = normalize(vec3(-0.6, 0.7, 0.4));

vec3 centre_of(int sphere) { return vec3(2.2 * float(sphere - 1), 1.0, -0.8 * float(sphere)); }

// The distance along a ray to a sphere of radius 1, or a negative number if the ray misses it.
float hit(vec3 from, vec3 ray, int sphere) {
    vec3 to = centre_of(sphere) - from;
    float along = dot(to, ray), inside = 1.0 - dot(to, to) + along * along;
    return inside < 0.0 ? -1.0 : along - sqrt(inside);
}

void main() {
    vec3 eye = vec3(0.0, 1.6, 6.0), ray = normalize(vec3((gl_FragCoord.xy - size * vec2(0.5, 0.6)) / size.y, -1.0));
    float depth = ray.y < 0.0 ? -eye.y / ray.y : 1e6;
    vec3 point = eye + depth * ray, normal = vec3(0.0, 1.0, 0.0);
    vec3 paint = vec3(mod(floor(point.x) + floor(point.z), 2.0) < 1.0 ? 0.5 : 0.25);
    for (int sphere = 0; sphere < 3; ++sphere) {
        float reach = hit(eye, ray, sphere);
        if (reach < 0.0 || reach > depth) continue;
        depth = reach;
        point = eye + depth * ray;
        normal = point - centre_of(sphere);
        paint = 0.1 + 0.8 * vec3(equal(ivec3(0, 1, 2), ivec3(sphere)));
    }
    float sunlight = max(dot(normal, sun), 0.0);
    for (int sphere = 0; sphere < 3; ++sphere)
        if (hit(point, sun, sphere) > 0.0) sunlight = 0.0;
    vec3 sky = vec3(0.6, 0.8, 1.2);
    radiance = vec4(light * mix(sky, paint * (0.1 * sky + sunlight), exp(-depth * depth / 2000.0)), 1.0);
}
