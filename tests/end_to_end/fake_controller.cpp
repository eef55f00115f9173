// A JACK MIDI client that sends each line of hex bytes on its standard input, and prints what it receives.
#include <RtMidi.h>

#include <iomanip>
#include <iostream>
#include <sstream>

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  RtMidiOut out(RtMidi::UNIX_JACK, argv[1]);
  out.openVirtualPort("out");
  RtMidiIn in(RtMidi::UNIX_JACK, argv[1] + std::string(" input"));
  in.setCallback([](double /*time*/, std::vector<unsigned char>* bytes, void* /*data*/) {
    for (const int byte : *bytes)
      std::cout << std::hex << std::uppercase << std::setw(2) << std::setfill('0') << byte << ' ';
    std::cout << '\n' << std::flush;
  });
  in.openVirtualPort("in");
  std::cin.tie(nullptr);
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::vector<unsigned char> bytes;
    for (unsigned byte = 0; words >> std::hex >> byte;) bytes.push_back(static_cast<unsigned char>(byte));
    out.sendMessage(&bytes);
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
