#include "stage/config/scala.h"

#include <algorithm>
#include "stage/base/bad_input.h"
#include "stage/base/text.h"
#include "stage/config/keyboard_map.h"
#include "stage/config/scala_lines.h"

namespace flocksong {
namespace {

constexpr double kWidestCents = 12000;
constexpr double kNarrowestPeriodCents = 50;

// With a point it is cents, and otherwise a ratio. Words may follow it.
double parse_pitch(std::string_view line) {
  const std::string_view word = first_word(line);
  if (word.find(',') != std::string_view::npos)
    throw BadInput("{} has a comma; write cents with a point", quote(word));
  if (word.find('.') != std::string_view::npos) {
    if (const auto cents = parse_number(word)) return *cents;
  } else {
    const size_t slash = line.find('/');
    const bool ratio = slash != std::string_view::npos && parse_number(line.substr(0, slash));
    const auto above = parse_number(ratio ? line.substr(0, slash) : word);
    const auto below = ratio ? parse_number(first_word(line.substr(slash + 1))) : 1.0;
    if (above > 0.0 && below > 0.0) return 1200 * std::log2(*above / *below);
  }
  throw BadInput("{} is neither cents, such as 701.96, nor a ratio, such as 3/2", quote(trimmed(line)));
}

}  // namespace

Scale scale_from_cents(std::span<const double> cents) {
  if (cents.empty() || cents.size() > kMostDegrees)
    throw BadInput("a scale has from 1 to {} degrees", kMostDegrees);
  Scale scale;
  for (const double degree : cents) {
    if (!(std::abs(degree) <= kWidestCents))
      throw BadInput("a degree of {} cents is past the limit of {}", degree, kWidestCents);
    scale.cents.push_back(static_cast<float>(degree));
  }
  // Scala lets degrees come in any order. If the last cannot be the one at which all repeat, the widest is.
  if (cents.back() < kNarrowestPeriodCents) {
    float* widest = std::ranges::max_element(scale.cents, {}, [](float degree) { return std::abs(degree); });
    *widest = std::abs(*widest);
    if (*widest < kNarrowestPeriodCents)
      throw BadInput("the scale repeats at its last or widest degree, which must be {} cents or more",
                     kNarrowestPeriodCents);
    std::rotate(widest, widest + 1, scale.cents.end());
  }
  return scale;
}

Scale parse_scala(std::string_view text, std::string_view name) {
  bool described = false;
  size_t wanted = 0;
  std::vector<double> cents;
  int number = 0;
  while (!text.empty()) {
    const std::string_view line = next_line(text);
    const std::string location = fmt::format("{}:{}", name, ++number);
    if (trimmed(line).starts_with('!') || !std::exchange(described, true) || trimmed(line).empty()) continue;
    if (wanted == 0) {
      const double count = parse_number(first_word(line)).value_or(0);
      if (count < 1 || count > kMostDegrees || count != std::floor(count)) {
        throw BadInput(
            "{}: expected the number of degrees, from 1 to {}, after one line of description, and found {}",
            location, kMostDegrees, quote(trimmed(line)));
      }
      wanted = static_cast<size_t>(count);
      continue;
    }
    cents.push_back(at_location(location, [&] { return parse_pitch(line); }));
    if (cents.size() == wanted) return at_location(location, [&] { return scale_from_cents(cents); });
  }
  if (wanted == 0)
    throw BadInput("{}:{}: the file ends before the number of degrees", name, std::max(number, 1));
  throw BadInput("{}:{}: the file ends after {} of its {} degrees", name, number, cents.size(), wanted);
}

bool is_scala_file(const Path& path) { return extension_of(path) == ".scl" || extension_of(path) == ".ascl"; }

Tuning read_scala(const Path& path) {
  Scale scale = parse_scala(read_text(path, kMebibyte), path.string());
  std::error_code missing;
  if (const Path beside = Path(path).replace_extension(".kbm"); std::filesystem::exists(beside, missing))
    read_keyboard_map(beside).tune(scale);
  return {Label(path.filename().string()), scale};
}

Tuning tuning_named(std::string_view name, const Path& folder) {
  if (is_scala_file(name)) return read_scala(path_from(folder, name));
  return Tuning::built_in(static_cast<size_t>(parameter(scale_id()).parse(name)));
}

}  // namespace flocksong
