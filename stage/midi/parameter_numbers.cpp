#include "stage/midi/parameter_numbers.h"

#include "stage/midi/midi_message.h"

namespace flocksong {

ParameterNumbers::Outcome ParameterNumbers::receive(int control, int value, double now_s) {
  if (control >= cc::kNrpnLow && control <= cc::kRpnHigh) {
    const bool registered = control >= cc::kRpnLow;
    const bool same_kind = std::exchange(registered_, registered) == registered;
    // Many devices choose the same number again before each value.
    if (std::exchange(halves_[registered ? 1 : 0][control % 2], value) != value || !same_kind) data_ = {};
    return {true};
  }
  const auto& chosen = halves_[registered_ ? 1 : 0];
  if (chosen == kNone) return {false};

  Change change{registered_, chosen[1] * 128 + chosen[0]};
  if (control == cc::kDataHigh || control == cc::kDataLow) {
    // A step is the finest that the device has shown.
    if (control == cc::kDataLow) step_ = 1;
    change.value = data_.receive(control == cc::kDataHigh, value, now_s);
    return {true, change.value ? std::optional(change) : std::nullopt};
  }
  if (control != cc::kIncrement && control != cc::kDecrement) return {false};
  change.step = control == cc::kIncrement ? step_ : -step_;
  return {true, change};
}

}  // namespace flocksong
