#include "stage/params/links.h"

#include "audio/block.h"
#include "stage/base/bad_input.h"

namespace flocksong {

std::span<const std::string_view> link_targets() {
  // clang-format off
  static constexpr auto kKeys = std::to_array<std::string_view>({
      "drone.level", "drone.timbre", "drone.voices", "drone.attack", "drone.release", "drone.brightness",
      "drone.formant", "drone.overtone", "drone.breath", "drone.beating", "drone.drift", "drone.slices",
      "grain.level", "grain.material", "grain.decay", "grain.low", "grain.span", "grain.hardness",
      "grain.dynamics", "grain.variety", "grain.density",
      "harmony.root", "harmony.low", "harmony.high", "harmony.glide", "harmony.drift",
      "reverb.level", "reverb.decay", "reverb.damping", "reverb.low_cut", "reverb.modulation",
      "map.purity_depth", "map.weight_depth", "map.place_depth", "map.width_depth", "map.vowel_depth",
      "map.brightness_depth", "map.swell_depth", "map.flutter_depth", "map.overtone_depth", "map.air_depth",
      "map.distance_depth",
      "wings.level", "wings.hiss", "wings.rush", "wings.clap", "wings.roar", "wings.pitch", "wings.tone",
      "wings.flutter", "sub.level", "sub.low", "sub.warmth",
      "echo.level", "echo.time", "echo.feedback", "echo.damping", "echo.drones",
      "filter.high_cut", "filter.low_cut", "filter.resonance", "drive.amount",
      "drone.evenness", "grain.evenness", "drone.fan", "strike.level", "strike.ring",
      "drone.sample_blend", "drone.sample_root", "drone.sample_shift", "drone.sample_start", "drone.sample_end",
      "drone.sample_length", "drone.sample_travel",
      "grain.sample_blend", "grain.sample_root", "grain.sample_shift", "grain.sample_start", "grain.sample_end",
      "grain.sample_length", "input.length",
      "tempo.pull", "tempo.swing", "tempo.bar", "master.level",
  });
  // clang-format on
  return kKeys;
}

Links::Links() {
  for (const std::string_view key : link_targets()) targets_.push_back(parameter_id(key));
  sleep_.aspect = Aspect::value;
  sleep_.target = static_cast<decltype(sleep_.target)>(index_of("target", "master.level", link_targets()));
  sleep_.depth = -1;
  sleep_.lag_s = 0.5F;
}

Links::Pushes Links::advance(const Settings& settings, const Overview& swarm, float elapsed_s) {
  sleep_.source = settings.sound.sleeps ? Trait::sleep : Trait::none;
  Pushes pushes;
  for (size_t index = 0; index < signals_.size(); ++index) {
    const Link& link = index < kLinkCount ? settings.performance.links[index] : sleep_;
    float& signal = signals_[index];
    if (link.source == Trait::none) {
      signal = 0;
      continue;
    }
    const float rest = rests_in_the_middle(link.aspect) ? 0.5F : 0;
    const float wanted = swarm.read(link.source, link.aspect).value_or(rest) - rest;
    signal = std::abs(wanted - signal) < 1e-5F ? wanted
                                               : std::lerp(signal, wanted, approach(elapsed_s, link.lag_s));
    pushes.push_back({targets_[link.target], signal * link.depth});
  }
  return pushes;
}

}  // namespace flocksong
