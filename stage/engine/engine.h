// The whole instrument, with no device, thread or file: timed commands go in, and blocks and a journal come
// out.
//
// It has three sides, which may run on three threads and never wait for one another: the conductor's
// (`controls` and the calls marked so), the swarm's (`feeder`) and the sound's (`player`).
#pragma once

#include <map>

#include "stage/engine/controls.h"
#include "stage/engine/feeder.h"
#include "stage/midi/midi_file.h"

namespace flocksong {

class Engine {
 public:
  struct MidiInput {
    std::string device;
    MidiMessage message;
  };
  using Input = std::variant<Command, MidiInput, TempoChange>;

  // The source must outlive it.
  Engine(const RunSetup& setup, Source& source, Repertoire repertoire = {}, Player::Options options = {});

  // The conductor's side.
  //
  // It acts at the first block that starts at `at` or later. The user is told if it is refused.
  void schedule(SampleTime at, Input input);
  size_t scheduled_commands() const { return scheduled_commands_; }
  // From the start, with its tempos.
  void schedule(const MidiFile& file);
  // The journal and the tape stop at `end`, after a fade out of this length if one is given. Until that fade
  // has begun the end can be brought forward.
  void end_at(SampleTime end, std::optional<SampleTime> fade);
  SampleTime end() const { return end_; }
  // What is known only when the sides have threads of their own.
  struct RealTime {
    SampleTime latency;  // The longest that the sound may take to hear of a change.
    SampleTime playhead;
    std::optional<std::time_t> wall;  // Without it, a show is always open.
  };
  // Moves morphs, the show and the ending on, and tells the other sides. Live, a show and what is scheduled
  // are conducted ahead of the swarm, and each change goes with its sample. So they act just as in a render.
  void conduct(const std::optional<RealTime>& live = std::nullopt);
  // Since the start.
  double now_s() const { return seconds_in(player.now() - start_, sample_rate_); }

  // All sides in turn, on one thread.
  //
  // It prepares for itself. `keep` is given the journal, if there is one.
  void render_block(const std::function<void(const JournalEntry&)>& keep = {});
  // The same, unheard and far quicker, on the way to `start`.
  void skip_block(SampleTime start, std::optional<std::time_t> wall = std::nullopt);
  // With no sound: `keep` is given the controls' changes up to the source's next moment, and then that
  // moment.
  void measure_next(const std::function<void(SourceTime, const Source::Moment&)>& keep);

  int sample_rate() const { return sample_rate_; }

  Controls controls;
  Player player;
  Feeder feeder;

 private:
  void feed_block(const std::function<void(const JournalEntry&)>& keep);
  void take_reports();
  void keep_ending(SampleTime latency);
  void obey(const Input& input, double now_s);
  void conduct_block(SampleTime at, std::optional<std::time_t> wall);
  void tell_sides(std::optional<SampleTime> at);

  int sample_rate_;
  SampleTime start_;
  std::multimap<SampleTime, Input> scheduled_;
  size_t scheduled_commands_ = 0;
  std::optional<SampleTime> conducted_until_;  // If it runs ahead.
  std::optional<SampleTime> jump_at_;
  SampleTime end_ = kNever;
  std::optional<SampleTime> end_fade_;
};

}  // namespace flocksong
