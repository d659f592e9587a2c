// What the engine knows about particular devices. Every choice goes by name, never by a timing, so results repeat.
#pragma once

#include <texelate/core/device.hpp>
#include <texelate/gl/api.hpp>

#include <memory>

namespace tx::gl {

/// The device of the current context.
DeviceInfo describe_device(const Api& gl);

/// The back end that `auto` means on a device.
Backend preferred_backend(const DeviceInfo& device);

/// Whether the driver may end all of an invocation's loops after 65,535 iterations together, and report no error.
bool caps_loops(const DeviceInfo& device);

/// Whether the driver compiles a shader again for each choice of its textures whose heights are powers of two.
bool compiles_for_heights(const DeviceInfo& device);

/// Whether a fragment shader reads an image much sooner than a texture, and may do so in place of every sampler.
bool prefers_images(const Api& gl, const DeviceInfo& device);

/// Whether the driver cuts a triangle that passes the viewport's edge in two, and shades the blocks of 4 x 4 texels on
/// the cut once for each half. In a page of a few rows that is a large share of them.
bool splits_clipped_triangles(const DeviceInfo& device);

/// Has the driver link the current context's programs on its own threads, or returns null. No other context gets them
/// while the result is held, which must be until this one is destroyed.
std::shared_ptr<void> start_compiler_threads(const Api& gl, const DeviceInfo& device);

/// The bytes of textures beyond which the driver must fail, or the system end the process.
std::int64_t texture_capacity(const DeviceInfo& device);

/// The wanted limits, cut down to what the device can do.
Limits device_limits(const Api& gl, const DeviceInfo& device, Limits wanted);

/// Whether what a shader writes to a mapped buffer soon reaches the host, with no fence. If not, every single result
/// would be waited for in vain.
bool delivers_unfenced(const DeviceInfo& device);

/// Whether the driver has compute shaders, but gives wrong results with them.
bool mixes_up_compute_shaders(const DeviceInfo& device);

/// Whether a linked program keeps doubles in local arrays that hold only floats, as NVIDIA's compiler makes it do when
/// a variable indexes them.
bool rounds_indexed_doubles(const Api& gl, GLuint program);

/// Whether the driver's calls race with the commands in its queue, so that the queue must be empty before an upload
/// and after a pass.
bool races_with_its_queue(const DeviceInfo& device);

} // namespace tx::gl
