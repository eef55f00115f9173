#include "stage/web/verdict.h"

#include <fmt/chrono.h>

namespace flocksong {

Verdict verdict_on(const Readout& r, bool wants_device, bool unsaved) {
  using enum Verdict::Mood;
  constexpr float kHardlyHeardDb = -25;
  const std::time_t now = std::time(nullptr);
  const std::string restart =
      "If this stays for two minutes, turn the computer off and on again. Then call the contact.";
  if (unsaved)
    return {
        wrong, "Your settings are not saved",
        "They hold for now, but a power cut would undo them. Tell the contact that the disk may be full."};
  if (r.staff.closed)
    return {quiet, "Closed by staff", "It stays closed, tomorrow too, until you press Open now."};
  if (wants_device && !r.sound.connected)
    return {wrong, "There is no sound",
            "Check that the audio interface has power, and that its cable is in the computer. It reconnects "
            "by itself. " +
                restart};
  if (!r.open && now >= r.staff.open_until)
    return {quiet, "Closed",
            fmt::format("It opens by itself at opening time. The computer thinks that it is {:%A, %H:%M}.",
                        fmt::localtime(now))};
  if (!r.healthy) return {wrong, "The piece has stalled", "It should start again by itself. " + restart};
  if (r.patch["staff.mute"] != 0) return {quiet, "Muted", "It stays silent until you press Mute again."};
  if (r.patch["master.speaker_test"] != 0)
    return {quiet, "Testing the speakers",
            (r.tested_speaker.empty() ? "" : fmt::format("Now: {}. ", r.tested_speaker)) +
                "Press Speaker test again to end it."};
  if (r.patch["master.level"] <= kHardlyHeardDb)
    return {quiet, "Turned down at the computer",
            "Unless this part of the piece is meant to be silent, turn the computer off and on again."};
  if (r.patch["master.level"] + r.patch["staff.level"] <= kHardlyHeardDb)
    return {quiet, "Turned far down", "Raise the level to hear it."};
  if (!r.faded_in && r.open)
    return {quiet, r.place.ended ? "The piece has ended" : "Faded out", "Press Open now to hear it again."};
  if (r.input.wanted && !r.input.connected)
    return {wrong, "The microphone is missing",
            "The piece plays on. Check the microphone's cable, and tell the contact."};
  if (!r.files.problem.empty())
    return {wrong, "A file cannot be written",
            "The piece plays on. Tell the contact that the disk may be full."};
  if (now < r.staff.open_until)
    return {well, "All is well",
            fmt::format("Opened by staff until {:%H:%M}. Then it keeps its hours again.",
                        fmt::localtime(r.staff.open_until))};
  return {well, "All is well",
          r.meters.calls_for_sound
              ? "If you hear nothing, check that the amplifiers and speakers are on."
              : "It is resting on purpose, as it may in an empty room or a quiet passage."};
}

}  // namespace flocksong
