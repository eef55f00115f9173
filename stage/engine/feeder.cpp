#include "stage/engine/feeder.h"

namespace flocksong {

Feeder::Feeder(Source& source, Player& player, const RunSetup& setup)
    : source_(source),
      player_(player),
      sample_rate_(setup.sound.sample_rate),
      slip_(player.now()),
      input_at_(player.now()),
      performers_{player.performer()},
      staging_(setup) {}

void Feeder::feed_input(SampleTime horizon) {
  for (Block block; input_at_ < horizon && source_.has_input() && !player_.input.full();
       input_at_ += kBlockTime) {
    source_.read_input(block, sample_rate_);
    player_.input.push({block, input_at_});
  }
}

void Feeder::pass(Observation observation, SampleTime at) {
  staging_.complete(observation, source_);
  const Cue cue = thin(observation);
  player_.moments.push({at, cue});
  if (on_step) on_step(observation, cue, at);
}

bool Feeder::feed_one(SampleTime horizon) {
  SwarmOrders orders =
      mailbox.drain_orders(std::min(std::max(sample_of(source_.next_time()), player_.now()), horizon));
  standing_ = orders.standing;
  if (orders.patch) staging_.adopt(*orders.patch);
  staging_.receive(orders.visitors, standing_.pointer.has_value(), source_);
  source_.obey(orders);
  feed_input(horizon);

  const SourceTime time = source_.next_time();
  if (!time.comes()) return false;
  slip_ += std::max(player_.now() - sample_of(time), SampleTime{});
  const SampleTime at = sample_of(time);
  if (standing_.resting || at >= horizon || player_.moments.full()) return false;

  if ((standing_.frozen || paused_) && last_) {
    // The flight stands still, and the sound goes on hearing its last moment.
    slip_ += SampleTime{sample_rate_ / kStepsPerSecond};
    last_->encounters.clear();
    last_->encounter_count = 0;
    pass(*last_, at);
    return true;
  }
  Source::Moment moment = source_.next();
  if (auto* observation = std::get_if<Observation>(&moment)) {
    pass(last_.emplace(std::move(*observation)), at);
  } else {
    const SoundEvent& event = std::get<SoundEvent>(moment);
    staging_.note(event);
    player_.moments.push({at, event});
    mailbox.report(event);
  }
  return true;
}

void Feeder::jump(const std::shared_ptr<Performer>& to, bool paused, SwarmMailbox::Arrival arrival) {
  std::erase_if(performers_, [](const auto& performer) { return performer.use_count() == 1; });
  performers_.push_back(to);
  slip_ = arrival.at - to->now();
  input_at_ = arrival.at;
  paused_ = paused;
  last_.reset();
  player_.jumps.push({arrival.at, to, paused});
  mailbox.report(std::move(arrival));
}

void Feeder::pause(SampleTime at) {
  paused_ = true;
  player_.jumps.push({at, nullptr, true});
}

void Feeder::feed_until(SampleTime horizon) {
  while (feed_one(horizon)) {
  }
}

bool Feeder::feed_held() {
  const SampleTime now = player_.now();
  if (std::exchange(held_fed_at_, now) != now) slip_ += now - sample_of(source_.next_time());
  bool fed = feed_one(kNever);
  // While frozen the source is not read, so it would never run out.
  while (fed && !standing_.frozen && source_.next_time().comes()) fed = feed_one(kNever);
  return fed;
}

}  // namespace flocksong
