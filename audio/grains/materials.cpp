#include "audio/grains/materials.h"

namespace flocksong {
namespace {

// OSC can name a material by its index, so a new one goes last.
constexpr std::array kMaterials{
    MaterialRow{.name = "wood",
                .ratios = {1, 3.99F, 9.2F, 2.02F},
                .amplitudes = {1, 0.5F, 0.2F, 0.15F},
                .decays = {1, 0.35F, 0.15F, 0.3F},
                .ring_s = 0.32F,
                .attack_ms = 0.7F,
                .noise = 0.35F},
    MaterialRow{.name = "glass",
                .ratios = {1, 2.32F, 4.25F, 6.63F},
                .amplitudes = {0.55F, 0.3F, 0.25F, 0.16F},
                .decays = {1, 0.7F, 0.5F, 0.3F},
                .ring_s = 1.5F,
                .attack_ms = 0.6F,
                .noise = 0.08F},
    MaterialRow{.name = "water",
                .ratios = {1, 1, 2.01F, 3.1F},
                .amplitudes = {1, 0.25F, 0.1F, 0.05F},
                .decays = {1, 0.3F, 0.2F, 0.1F},
                .ring_s = 0.2F,
                .bend = 0.9F,
                .attack_ms = 2.5F,
                .noise = 0.04F},
    MaterialRow{.name = "skin",
                .ratios = {1, 1.59F, 2.14F, 2.65F},
                .amplitudes = {1.1F, 0.6F, 0.45F, 0.3F},
                .decays = {1, 0.55F, 0.4F, 0.3F},
                .ring_s = 0.16F,
                .bend = -0.16F,
                .attack_ms = 1.2F,
                .noise = 0.7F},
    MaterialRow{.name = "metal",
                .ratios = {1, 2.756F, 5.404F, 1.004F},
                .amplitudes = {0.32F, 0.3F, 0.18F, 0.2F},
                .decays = {1, 0.75F, 0.45F, 0.9F},
                .ring_s = 2.6F,
                .attack_ms = 0.5F,
                .noise = 0.12F},
    MaterialRow{.name = "string",
                .ratios = {1, 2, 3.003F, 4.008F},
                .amplitudes = {0.6F, 0.5F, 0.4F, 0.3F},
                .decays = {1, 0.7F, 0.5F, 0.35F},
                .ring_s = 0.85F,
                .attack_ms = 1,
                .noise = 0.15F},
};

}  // namespace

std::span<const MaterialRow> materials() { return kMaterials; }

float ring_time_s(Material material, float hz) {
  return row_of(material).ring_s * std::pow(hz / 1000, -0.4F);
}

}  // namespace flocksong
