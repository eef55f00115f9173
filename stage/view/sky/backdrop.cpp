#include "stage/view/sky/backdrop.h"

namespace flocksong {
namespace {

constexpr const char* kBackdropVertex = R"(#version 330 core
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }
)";

// All is a function of a pixel's direction, so it holds still in the world as a camera turns.
constexpr const char* kBackdropFragment = R"(#version 330 core
uniform vec3 forward, right, up, eye;
uniform vec2 axis;
uniform float focal, nightfall, time, ground;
out vec4 colour;

vec3 hash(vec2 cell) {
  uvec2 c = uvec2(ivec2(floor(cell)) + 4096);
  uint h = c.x * 0x9E3779B1u ^ c.y * 0x85EBCA77u;
  h = (h ^ h >> 15) * 0x2C1B3C6Du;
  h = (h ^ h >> 12) * 0x297A2D39u;
  return vec3(h >> 22, h >> 12 & 1023u, h >> 2 & 1023u) / 1023.0;
}

vec3 gradient(float height) {
  vec3 low = mix(vec3(0.99, 0.66, 0.36), vec3(0.62, 0.30, 0.24), nightfall);
  vec3 rose = mix(vec3(0.76, 0.47, 0.47), vec3(0.28, 0.18, 0.32), nightfall);
  vec3 violet = mix(vec3(0.42, 0.39, 0.58), vec3(0.11, 0.12, 0.27), nightfall);
  vec3 high = mix(vec3(0.20, 0.27, 0.50), vec3(0.03, 0.05, 0.14), nightfall);
  vec3 sky = mix(low, rose, smoothstep(-0.02, 0.17, height));
  sky = mix(sky, violet, smoothstep(0.08, 0.36, height));
  return mix(sky, high, smoothstep(0.26, 0.72, height));
}

float stars(vec2 place) {
  vec3 star = hash(place * 34.0);
  float away = length(fract(place * 34.0) - 0.2 - 0.6 * star.xy) / 34.0;
  float twinkle = 0.7 + 0.3 * sin(time * floor(2.0 + 9.0 * star.x) / 4.0 + 40.0 * star.y);
  return smoothstep(0.72, 1.0, star.z) * twinkle * (1.0 - smoothstep(0.0003, 0.0006 + 1.1 / focal, away));
}

vec3 with_moon(vec3 sky, vec3 ray) {
  vec3 moon = normalize(vec3(0.36, 1.0, 0.60));
  float disc = 1.0 - smoothstep(0.022, 0.022 + 1.3 / focal, distance(ray, moon));
  float lit = smoothstep(0.021, 0.023, distance(ray, normalize(moon + vec3(-0.011, 0.0, 0.008))));
  return mix(sky, mix(sky + 0.02, vec3(0.98, 0.95, 0.86), lit), disc);
}

vec3 with_town(vec3 sky, vec2 place) {
  vec3 distant = hash(vec2(place.x * 31.0, 7));
  if (place.y < 0.018 + 0.05 * distant.x * distant.y) sky = mix(sky, vec3(0.16, 0.11, 0.22), 0.5);
  vec3 house = hash(vec2(place.x * 22.0, 3));
  float roof = 0.008 + 0.06 * house.x * house.x * (0.4 + 0.6 * house.y);
  float across = fract(place.x * 22.0);
  if (house.z > 0.6 && roof < 0.03) roof += 0.011 * (1.0 - 2.0 * abs(across - 0.5));
  if (place.y > roof) return sky;
  vec2 panes = place * vec2(22.0 * 7.0, 125.0);
  vec3 pane = hash(panes);
  vec2 within = abs(fract(panes) - 0.5);
  bool lit = pane.x < 0.10 + 0.16 * nightfall && within.x < 0.24 && within.y < 0.24 && abs(across - 0.5) < 0.36 &&
             (floor(panes.y) + 1.5) / 125.0 < roof;
  return lit ? vec3(1.0, 0.78, 0.42) * (0.55 + 0.45 * pane.y) : vec3(0.045, 0.04, 0.085);
}

vec3 fields(vec3 ray) {
  vec3 dark = vec3(0.045, 0.04, 0.085);
  if (ground == 0.0) return dark;
  float away = (ground - eye.z) / min(ray.z, -1e-4);
  vec2 place = (eye.xy + ray.xy * away) / 500.0;
  vec2 blur = away / focal / 500.0 * (1.0 + abs(ray.xy / ray.z));
  vec2 hedge = 1.0 - smoothstep(vec2(0.0), blur + 0.01, 0.5 - abs(fract(place) - 0.5));
  vec3 field = mix(vec3(0.14, 0.15, 0.21), vec3(0.07, 0.08, 0.13), nightfall) * (0.85 + 0.3 * hash(place).x);
  return mix(dark, field + 0.05 * max(hedge.x, hedge.y), exp(-away / 9000.0));
}

void main() {
  vec2 slope = (gl_FragCoord.xy - axis) / focal;
  vec3 ray = normalize(forward + right * slope.x + up * slope.y);
  vec3 seen;
  if (ray.z < 0.0) {
    seen = fields(ray);
  } else {
    seen = gradient(ray.z);
    if (ray.z < 0.08) {
      seen = with_town(seen, vec2(atan(ray.x, ray.y), ray.z / length(ray.xy)));
    } else {
      seen += stars(ray.xy / (0.6 + 0.6 * ray.z)) * smoothstep(0.15, 0.5, ray.z) * (0.45 + 0.55 * nightfall);
      seen = with_moon(seen, ray);
    }
  }
  // A grain of noise hides the bands in a slow gradient.
  colour = vec4(seen + (hash(gl_FragCoord.xy).x - 0.5) / 255.0, 1);
}
)";

}  // namespace

Backdrop::Backdrop() : program_(kBackdropVertex, kBackdropFragment) {}

void Backdrop::draw(const Lens& lens, float window_height, float nightfall, double time_s) const {
  program_.use();
  for (const auto& [name, v] :
       {std::pair{"forward", lens.forward}, {"right", lens.right}, {"up", lens.up}, {"eye", lens.eye}}) {
    glUniform3f(program_.uniform(name), v.x, v.y, v.z);
  }
  glUniform2f(program_.uniform("axis"), lens.axis.x, window_height - lens.axis.y);
  glUniform1f(program_.uniform("focal"), lens.focal_px);
  glUniform1f(program_.uniform("nightfall"), nightfall);
  glUniform1f(program_.uniform("ground"), lens.ground_z);
  // Every star's twinkle divides this period, so weeks of time lose no precision and show no jump.
  glUniform1f(program_.uniform("time"), static_cast<float>(std::fmod(time_s, 4.0 * kTau)));
  glDisable(GL_BLEND);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

}  // namespace flocksong
