#include "format/media/image.h"

#include "format/tensors/tensor_file.h"
#include "format/testing/scratch_folder.h"

namespace graphrun {

TEST_CASE("an image is what Pillow shows: upright, and in three channels") {
  const NamedTensors wanted = load_archive(format_sample("images.npz"));
  REQUIRE(wanted.size() == 17);
  for (const auto& [name, pixels] : wanted) {
    INFO(name);
    const Tensor image = load_archive(format_sample("images/" + name)).at(0).value;
    REQUIRE(image.type() == pixels.type());
    // JPEG leaves three roundings to the decoder: of the transform, the chroma and the colours.
    const double margin = name.ends_with(".jpg") ? 3 : 0;
    double worst = 0;
    for (int64_t at = 0; at < image.count(); ++at) {
      worst = std::max(
          worst, std::abs(scalar_as<double>(image.at(at)) - scalar_as<double>(pixels.at(at))));
    }
    CHECK(worst <= margin);
  }
}

TEST_CASE("an image that is cut off anywhere is refused") {
  const std::string name = GENERATE("turned_6.jpg", "progressive.jpg", "turned_1.png");
  const FileBytes whole = read_file(format_sample("images/" + name));
  // The last four bytes of a PNG are the checksum of nothing.
  for (int64_t size = 0; size < whole.size - 4; size += 3) {
    INFO(name << " " << size);
    CHECK_THROWS_WITH(parse_image(whole.text().substr(0, size)), mentions("cut off"));
  }
}

TEST_CASE("the size of an image is held against its file and the memory limit") {
  std::string bytes(read_file(format_sample("images/turned_1.png")).text());
  constexpr size_t kWidthAndHeight = 16;
  bytes.replace(kWidthAndHeight, 8, std::string("\0\0\x20\0\0\0\x20\0", 8));
  CHECK_THROWS_WITH(parse_image(bytes), mentions("more than the file can hold"));
  bytes.resize(10'000);
  set_host_memory_limit(1 << 20);
  CHECK_THROWS_AS(parse_image(bytes), MachineError);
  set_host_memory_limit(0);
}

}  // namespace graphrun
