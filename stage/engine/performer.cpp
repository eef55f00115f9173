#include "stage/engine/performer.h"

#include "audio/denormals.h"

namespace flocksong {
namespace {

template <class... Parts>
std::tuple<Parts...> copy_of(std::tuple<Parts&...> parts) {
  return parts;
}

}  // namespace

struct Performer::Memory {
  decltype(copy_of(std::declval<Performer&>().lasting())) parts;
};

std::shared_ptr<const Performer::Memory> Performer::remember() {
  return std::make_shared<Memory>(Memory{copy_of(lasting())});
}

void Performer::recall(const Memory& memory) { lasting() = memory.parts; }

Performer::Performer(const RunSetup& setup, SampleTime start)
    : sample_rate_(setup.sound.sample_rate),
      fade_id_(parameter_id("fade.time")),
      mute_id_(parameter_id("staff.mute")),
      now_(start),
      fade_s_(setup.patch["fade.time"]),
      modulation_(setup.patch, Layer::sound, setup.sound.seed, seconds_in(start, sample_rate_)),
      ensemble_(setup.sound, setup.patch.tuning.scale, settings()) {
  constexpr float kOpeningFadeS = 0.15F;  // The drones' own attack makes the real entrance.
  // Beat 0 is at 0 s of what leaves the limiter.
  ensemble_.clock().set_beat({}, start - SampleTime{Limiter::kLookahead});
  if (!setup.silent) ensemble_.fade(true, kOpeningFadeS);
}

void Performer::perform(const Gesture& gesture) {
  switch (gesture.action) {
    case Action::fade_in:
    case Action::fade_out:
      ensemble_.fade(gesture.action == Action::fade_in, gesture.seconds.value_or(fade_s_));
      break;
    case Action::panic: ensemble_.panic(); break;
    case Action::cut: ensemble_.cut(); break;
    case Action::strike: ensemble_.strike(now_, gesture.strength, settings()); break;
    case Action::release: ensemble_.harmony().return_to_scale(); break;
    case Action::rest: ensemble_.rest(); break;
    default: break;  // The swarm's, or the end: they come here only to be written down.
  }
}

void Performer::obey(const SoundEvent& event, SampleTime at) {
  std::visit(Overloaded{[&](const SetParameter& change) {
                          modulation_.set_base(change.id, change.value);
                          if (change.id == fade_id_) fade_s_ = change.value;
                        },
                        [&](const Gesture& gesture) { perform(gesture); },
                        [&](const Note& note) { ensemble_.harmony().press(note.key, note.down); },
                        [&](const Tuning& tuning) { ensemble_.harmony().set_scale(tuning.scale); },
                        [&](const Macros& macros) { modulation_.set_macros(macros); },
                        [&](const SampleMix& mix) { ensemble_.sampler().choose(mix, settings()); },
                        [&](const Beat& beat) {
                          ensemble_.clock().set_beat(beat.count, at);
                          ensemble_.clock().stopped = beat.stopped;
                        },
                        [](const PresetMark& /*mark*/) {}, [](const PictureChange& /*picture*/) {},
                        [&](const Ceiling& ceiling) { ensemble_.master().set_ceiling(ceiling.db); },
                        [&](const SourceScale& source_scale) { ensemble_.set_source_scale(source_scale); }},
             event);
}

void Performer::hear(const Cue& cue, SampleTime at) {
  const SourceScale& scale = ensemble_.source_scale();
  camera_.follow({cue.space, cue.swarm, cue.hawk, cue.rider}, scale.bounds, static_cast<float>(scale.step_s));
  const CameraTrack::Shot shot = camera_.shot(modulation_.settings().view);
  ensemble_.set_viewpoint({shot.eye, shot.direction});
  ensemble_.hear(cue, at, settings());
}

void Performer::apply(const std::variant<SoundEvent, Cue>& what, SampleTime at) {
  const FlushDenormals flush;
  std::visit(
      Overloaded{[&](const Cue& cue) { hear(cue, at); }, [&](const SoundEvent& event) { obey(event, at); }},
      what);
}

void Performer::take_over(const Performer& last, const ByHand& by_hand) {
  for (size_t id = 0; id < by_hand.values.size(); ++id) {
    if (const auto value = by_hand.values[id]) modulation_.put_base(static_cast<ParamId>(id), *value);
  }
  if (const auto mute = by_hand.values[mute_id_]) ensemble_.master().mute_at_once(*mute != 0);
  if (!by_hand.faded_in) return;
  if (*by_hand.faded_in) ensemble_.fade(true, 0);  // It may have been resting.
  ensemble_.master().take_fade_from(last.ensemble_.master());
}

void Performer::modulate() {
  const float block_s = static_cast<float>(kBlockSize) / static_cast<float>(sample_rate_);
  modulation_.follow(ensemble_.overview(), block_s);
  modulation_.advance(block_s, seconds_in(now_, sample_rate_));
}

void Performer::render(const Block& input) {
  const FlushDenormals flush;
  modulate();
  if (InputMemory* memory = ensemble_.sampler().input()) memory->listen(input, settings().input);
  ensemble_.render(now_, settings());
  now_ += kBlockTime;
}

void Performer::skim() {
  const FlushDenormals flush;
  modulate();
  ensemble_.skim(now_, settings());
  now_ += kBlockTime;
}

SampleTime Performer::lead() const {
  constexpr double kTailS = 10;  // The longest reverb has then lost 99% of its power.
  return samples_in(kTailS + (ensemble_.sampler().input() != nullptr ? kLongestInputS : 0), sample_rate_);
}

}  // namespace flocksong
