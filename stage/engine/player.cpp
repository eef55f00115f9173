#include "stage/engine/player.h"

namespace flocksong {
namespace {

constexpr float kOpeningFadeS = 0.15F;  // The drones' own attack makes the real entrance.
constexpr float kMeterS = 0.02F;
constexpr int kStallS = 4;  // How long the disk may stall.

}  // namespace

Player::Player(const RunSetup& setup, Options options)
    : journal(options.journal ? kStallS : 0, setup.sound.source_scale.step_s),
      tape(options.tape ? static_cast<size_t>(kStallS * setup.sound.sample_rate / kBlockSize *
                                              setup.sound.layout.channels())
                        : 1),
      input(setup.sound.has_input ? setup.sound.sample_rate : 0),
      heard(options.journal && setup.sound.has_input
                ? static_cast<size_t>(kStallS * setup.sound.sample_rate / kBlockSize)
                : 1),
      block_s_(static_cast<float>(kBlockSize) / static_cast<float>(setup.sound.sample_rate)),
      sample_rate_(setup.sound.sample_rate),
      keeps_journal_(options.journal),
      prompt_(options.prompt),
      fade_s_(setup.patch["fade.time"]),
      fade_id_(parameter_id("fade.time")),
      modulation_(setup.patch, Layer::sound, setup.sound.seed, seconds_in(options.start, sample_rate_)),
      ensemble_(setup.sound, setup.patch.tuning.scale, modulation_.settings().sound),
      now_(options.start) {
  // Beat 0 is at 0 s of what leaves the limiter.
  ensemble_.clock().set_beat({}, options.start - SampleTime{Limiter::kLookahead});
  if (!setup.silent) ensemble_.fade(true, kOpeningFadeS);
}

void Player::perform(const Gesture& gesture) {
  switch (gesture.action) {
    case Action::fade_in:
    case Action::fade_out:
      ensemble_.fade(gesture.action == Action::fade_in, gesture.seconds.value_or(fade_s_));
      break;
    case Action::panic: ensemble_.panic(); break;
    case Action::cut: ensemble_.cut(); break;
    case Action::strike: ensemble_.strike(now(), gesture.strength, modulation_.settings().sound); break;
    case Action::release: ensemble_.harmony().return_to_scale(); break;
    case Action::rest: ensemble_.rest(); break;
    default: break;  // The swarm's, or the end: they come here only to be written down.
  }
}

void Player::apply(const SoundEvent& event, SampleTime at) {
  std::visit(
      Overloaded{[&](const SetParameter& change) {
                   modulation_.set_base(change.id, change.value);
                   if (change.id == fade_id_) fade_s_ = change.value;
                 },
                 [&](const Gesture& gesture) { perform(gesture); },
                 [&](const Note& note) { ensemble_.harmony().press(note.key, note.down); },
                 [&](const Tuning& tuning) { ensemble_.harmony().set_scale(tuning.scale); },
                 [&](const Macros& macros) { modulation_.set_macros(macros); },
                 [&](const SampleMix& mix) { ensemble_.sampler().choose(mix, modulation_.settings().sound); },
                 [&](const Beat& beat) {
                   ensemble_.clock().set_beat(beat.count, at);
                   ensemble_.clock().stopped = beat.stopped;
                 },
                 [&](const Ceiling& ceiling) { ensemble_.master().set_ceiling(ceiling.db); },
                 [&](const SourceScale& source_scale) { ensemble_.set_source_scale(source_scale); }},
      event);
}

void Player::apply(const TimedMoment& moment) {
  if (ended_) return;
  const SampleTime at = std::max(std::min(moment.at, latest_), now());
  const auto* cue = std::get_if<Cue>(&moment.what);
  if (cue != nullptr) {
    ensemble_.hear(*cue, at, modulation_.settings().sound);
  } else {
    apply(std::get<SoundEvent>(moment.what), at);
  }
  if (keeps_journal_ && !journal.note({at, moment.what}, ensemble_)) ++journal_losses_;
}

void Player::take_control(const SoundEvent& event) {
  const auto* beat = std::get_if<Beat>(&event);
  if (beat == nullptr || !beat->at) {
    apply(TimedMoment{now(), event});
    return;
  }
  // It is brought up to now, so that a take's line needs no time but its own.
  const Beats since = ensemble_.clock().beats_in(seconds_in(now() - *beat->at, sample_rate_));
  apply(TimedMoment{now(), Beat{beat->count + since, beat->stopped}});
}

bool Player::receive() {
  const SampleTime start = now();
  if (start >= end_at_ && !ended_) {
    apply(TimedMoment{start, Gesture{Action::end}});
    ended_ = true;
  }
  controls.drain([&](const SoundEvent& event) { take_control(event); });
  const SampleTime end = start + kBlockTime;
  score.drain_before(end,
                     [&](const TimedMoment& moment) { take_control(std::get<SoundEvent>(moment.what)); });
  return moments.drain_before(latest_ < end ? kNever : end,
                              [&](const TimedMoment& moment) { apply(moment); }) > 0;
}

void Player::listen() {
  InputMemory* memory = ensemble_.sampler().input();
  if (memory == nullptr) return;
  const Block block = input.next(now());
  memory->listen(block, modulation_.settings().sound.input);
  if (keeps_journal_ && !ended_ && !heard.push({block, now()})) ++journal_losses_;
}

void Player::render_block() {
  const SampleTime start = now();
  receive();
  modulation_.follow(ensemble_.overview(), block_s_);
  modulation_.advance(block_s_, seconds_in(start, sample_rate_));
  listen();
  ensemble_.render(start, modulation_.settings().sound);

  if (taping_ && !ended_) {
    if (tape.has_room_for(master().channels().size())) {
      for (const Block& channel : master().channels()) tape.push(channel);
    } else {
      ++tape_losses_;
    }
  }
  report();
  now_.store(start + kBlockTime, std::memory_order_release);
}

void Player::report() {
  ensemble_.drain_struck([&](const SoundingGrain& grain) { grains.push(grain); });
  peak_ = std::max(peak_, master().peak());
  if (--blocks_to_report_ > 0) return;
  blocks_to_report_ = static_cast<int>(kMeterS / block_s_);
  const InputMemory* memory = ensemble_.sampler().input();
  meters.push({ensemble_.voices(), std::exchange(peak_, 0), master().fade_gain(), master().limiter_gain(),
               static_cast<int>(ensemble_.grains()), master().tested_channel(), ensemble_.resets(),
               modulation_.season(), ensemble_.calls_for_sound(modulation_.settings().sound),
               memory != nullptr ? std::optional(memory->meter()) : std::nullopt, ensemble_.clock()});
}

void Player::pull(std::span<float> samples) {
  const Bus& mix = master().channels();
  const ptrdiff_t channels = std::ssize(mix) * std::ssize(master().outputs());
  if (prompt_) latest_ = now() + SampleTime{std::ssize(samples) / channels - (kBlockSize - pulled_) - 1};
  float ceiling = master().ceiling();
  for (auto out = samples.begin(); samples.end() - out >= channels; ++pulled_) {
    if (pulled_ == kBlockSize) {
      render_block();
      pulled_ = 0;
      ceiling = master().ceiling();
    }
    for (const Block& channel : mix) *out++ = channel[pulled_];
    for (const Output& stem : master().outputs().subspan(1)) {
      // One may pass the ceiling where others cancel it in the mix.
      for (const Block& channel : stem.channels) *out++ = std::clamp(channel[pulled_], -ceiling, ceiling);
    }
  }
}

}  // namespace flocksong
