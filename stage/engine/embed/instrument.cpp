#include "stage/engine/embed/instrument.h"

#include <unordered_map>

#include "stage/base/bad_input.h"
#include "stage/config/layout_file.h"
#include "stage/engine/player.h"
#include "stage/sources/bird_names.h"
#include "stage/sources/measured_source.h"

namespace flocksong {
namespace {

class FedSource : public MeasuredSource {
 public:
  FedSource(const Patch& patch, uint64_t seed) : MeasuredSource(patch, seed) {}

  void hold(double time_s, std::span<const Position> positions) {
    if (!std::isfinite(time_s) || (first_s_ && time_s - *first_s_ <= time_s_))
      throw BadInput("times must be finite, and rise");
    if (positions.size() > kMostBirds) throw BadInput("more than the limit of {} animals", kMostBirds);
    const double since_first_s = time_s - first_s_.value_or(time_s);
    std::unordered_map<BirdId, Vec3> places;
    std::vector<Bird> birds;
    for (const Position& position : positions) {
      Bird bird{.position = {position.x, position.y, 0}, .id = position.id};
      if (bird.id >= kMostNames || !(glm::length(bird.position) < 1e9F) ||
          !places.emplace(bird.id, bird.position).second) {
        throw BadInput("animal {} is given twice, or has no finite place, or its id is not below {}", bird.id,
                       kMostNames);
      }
      const auto before = places_.find(bird.id);
      bird.has_velocity = before != places_.end();
      if (bird.has_velocity)
        bird.velocity =
            (bird.position - before->second) / static_cast<float>(std::max(since_first_s - time_s_, 1e-6));
      birds.push_back(bird);
    }
    first_s_ = first_s_.value_or(time_s);
    time_s_ = since_first_s;
    places_ = std::move(places);
    birds_ = std::move(birds);
  }

  double next_time_s() override { return time_s_; }
  Moment next() override { return observe_tracked(Space::plane, birds_, time_s_); }

 private:
  std::optional<double> first_s_;
  double time_s_ = 0;
  std::unordered_map<BirdId, Vec3> places_;
  std::vector<Bird> birds_;
};

RunSetup setup_for(std::string_view preset, int sample_rate, int channels, uint64_t seed) {
  if (sample_rate < kLowestRate || sample_rate > kHighestRate)
    throw BadInput("the sample rate must be from {} to {}", kLowestRate, kHighestRate);
  return {{.sample_rate = sample_rate, .layout = layout_named(std::to_string(channels)), .seed = seed},
          PresetLibrary(Path()).resolve(preset).patch};
}

}  // namespace

class Instrument::Workings {
 public:
  explicit Workings(const RunSetup& setup)
      : patch(setup.patch), source(patch, setup.sound.seed), player(setup, {}) {}

  Patch patch;
  FedSource source;
  Player player;
};

Instrument::Instrument(std::string_view preset, int sample_rate, int channels, uint64_t seed)
    : workings_(std::make_unique<Workings>(setup_for(preset, sample_rate, channels, seed))) {}

Instrument::~Instrument() = default;

bool Instrument::feed(double time_s, std::span<const Position> positions) {
  workings_->source.hold(time_s, positions);
  return workings_->player.moments.push(
      {workings_->player.now(), thin(std::get<Observation>(workings_->source.next()))});
}

void Instrument::set(std::string_view key, std::string_view value) {
  const Override change = Override::parse(fmt::format("{}={}", key, value));
  if (!workings_->player.controls.push(change.tuning ? SoundEvent(*change.tuning)
                                                     : SetParameter{change.id, change.value})) {
    throw std::runtime_error("too many changes are waiting for a pull");
  }
  change.apply(workings_->patch);
  workings_->source.obey({.patch = workings_->patch});
}

void Instrument::pull(std::span<float> samples) noexcept { workings_->player.pull(samples); }

}  // namespace flocksong
