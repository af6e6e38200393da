#include "format/tensors/tensor_file.h"

#include <cstring>
#include <numeric>

#include "format/testing/scratch_folder.h"

namespace graphrun {
namespace {

using Numbers = std::vector<double>;

Tensor member(const std::filesystem::path& path, const std::string& name = "") {
  return realize({.data = TensorFile{path, name}}, {});
}

void check_is_grid(const Tensor& tensor, DType dtype) {
  Numbers counting(24);
  std::iota(counting.begin(), counting.end(), 0);
  CHECK(tensor.type() == TensorType(dtype, {2, 3, 4}));
  CHECK(numbers_in(tensor) == counting);
}

std::string safetensors_bytes(const std::string& header, const std::string& data) {
  return static_cast<char>(header.size()) + std::string(7, '\0') + header + data;
}

}  // namespace

TEST_CASE("what NumPy writes is read") {
  check_is_grid(member(format_sample("plain.npy")), DType::Float32);
  check_is_grid(member(format_sample("fortran.npy")), DType::Int16);
  check_is_grid(member(format_sample("big_endian.npy")), DType::Float64);
  check_is_grid(member(format_sample("version2.npy")), DType::Int32);
  check_is_grid(member(format_sample("version3.npy")), DType::Int32);
  CHECK(member(format_sample("scalar.npy")).shape().empty());
  CHECK(numbers_in(member(format_sample("odd_bools.npy"))) == Numbers{0, 1, 1, 1});
  CHECK(numbers_in(member(format_sample("bfloat16.npy"))) == Numbers{1.5, -2});
  check_is_grid(member(format_sample("stored.npz"), "grid"), DType::Int64);
  CHECK(member(format_sample("stored.npz"), "empty").shape() == Shape{0, 3});
  const NamedTensors deflated = load_archive(format_sample("deflated.npz"));
  CHECK(deflated.size() == 11);
  for (const auto& [name, tensor] : deflated) {
    check_is_grid(tensor, parse_dtype(name).value());
  }
}

TEST_CASE("what safetensors writes is read") {
  check_is_grid(member(format_sample("mixed.safetensors"), "grid"), DType::BFloat16);
  CHECK(numbers_in(member(format_sample("mixed.safetensors"), "mask")) == Numbers{1, 0, 1});
  CHECK(member(format_sample("mixed.safetensors"), "empty").shape() == Shape{0, 3});
  CHECK(numbers_in(member(format_sample("shards.safetensors.index.json"), "a")) == Numbers{1, 2});
  CHECK(numbers_in(member(format_sample("shards.safetensors.index.json"), "b")) == Numbers{3});
}

TEST_CASE("pickles and foreign dtypes are refused") {
  CHECK_THROWS_WITH(load_archive(format_sample("objects.npy")), mentions("pickles are refused"));
  CHECK_THROWS_WITH(load_archive(format_sample("pickled.pt")), mentions("pickles are refused"));
  CHECK_THROWS_WITH(load_archive(format_sample("complex.npy")), mentions("<c16"));
  CHECK_THROWS_WITH(member(format_sample("stored.npz"), "gird"), mentions("did you mean 'grid'?"));
}

TEST_CASE("a file of another kind is named for what it is") {
  const ScratchFolder folder;
  const std::string name = GENERATE("a.safetensors", "a.npz", "a.csv", "a.json", "a.png", "a.bin");
  const auto load = [&](const std::string& bytes) { load_archive(folder.write(name, bytes)); };
  CHECK_THROWS_WITH(load("version https://git-lfs.github.com/spec/v1\noid sha256:4d\nsize 9\n"),
                    mentions("Git LFS pointer"));
  CHECK_THROWS_WITH(load("\x1f\x8b\x08"), mentions("gzip"));
  CHECK_THROWS_WITH(load("GIF89a"), mentions("PNG or JPEG"));
}

TEST_CASE("a file that is cut off anywhere is refused") {
  const std::string name = GENERATE("plain.npy", "stored.npz", "mixed.safetensors");
  const std::string whole(read_file(format_sample(name)).text());
  const ScratchFolder folder;
  for (size_t size = 0; size < whole.size(); size += 7) {
    CHECK_THROWS_WITH(load_archive(folder.write(name, whole.substr(0, size))), mentions(name));
  }
}

TEST_CASE("a member of an .npz is read, whatever the others hold") {
  check_is_grid(member(format_sample("with_text.npz"), "grid"), DType::Int64);
  CHECK_THROWS_WITH(load_archive(format_sample("with_text.npz")), mentions("member 'names'"));
}

TEST_CASE("a large member of an .npz takes no memory until it is needed") {
  const ScratchFolder folder;
  const auto path = folder.write("a.npz", "");
  const Tensor large = Tensor::filled({DType::Float32, {100'000}}, 3.0);
  save_tensors(path, {{"large", large}});
  const Tensor loaded = load_archive(path).at(0).value;
  std::filesystem::remove(path);
  CHECK(same_bits(loaded.borrowed(), large));
  CHECK_FALSE(loaded.is_in_memory());
}

TEST_CASE("a changed byte in an .npz is noticed") {
  std::string bytes(read_file(format_sample("stored.npz")).text());
  bytes[250] ^= 1;
  const ScratchFolder folder;
  CHECK_THROWS_WITH(load_archive(folder.write("a.npz", bytes)), mentions("checksum"));
}

TEST_CASE("the offsets in a .safetensors file are checked, and may be unaligned") {
  const ScratchFolder folder;
  const auto load = [&](const std::string& header) {
    return load_archive(folder.write("a.safetensors", safetensors_bytes(header, "\1\2\3\4\5")));
  };
  const std::string a = R"({"a":{"dtype":"U8","shape":[1],"data_offsets":[0,1]},)";
  const std::string b = R"("b":{"dtype":"I32","shape":[1],"data_offsets":)";
  const Tensor unaligned = load(a + b + "[1,5]}}").at(1).value;
  CHECK(reinterpret_cast<uintptr_t>(unaligned.buffer().get()) % 4 == 0);
  CHECK(numbers_in(unaligned) == Numbers{0x05040302});
  CHECK_THROWS_WITH(load(a + b + "[0,4]}}"), mentions("overlaps"));
  CHECK_THROWS_WITH(load(a + b + "[2,6]}}"), mentions("cut off"));
  CHECK_THROWS_WITH(load(a + b + "[1,3]}}"), mentions("tensor 'b'"));
}

TEST_CASE("a mapped file has slack, and writing to it changes only memory") {
  const ScratchFolder folder;
  const FileBytes bytes = read_file(folder.write("page", std::string(4096, 'x')));
  CHECK(bytes.buffer.get()[4096 + kReadSlack - 1] == std::byte{0});
  *bytes.buffer = std::byte{'y'};
  CHECK(folder.read("page").front() == 'x');
}

TEST_CASE("a large unaligned tensor is copied whole, and can be read again") {
  std::string text(9 << 20, '\0');
  for (size_t at = 0; at < text.size(); at += 1000) {
    text[at] = static_cast<char>(at % 251);
  }
  const ScratchFolder folder;
  const FileBytes bytes = read_file(folder.write("a", "?" + text));
  const Tensor tensor = bytes.tensor_at(1, {DType::Int32, {9 << 18}});
  CHECK(std::memcmp(tensor.buffer().get(), text.data(), text.size()) == 0);
  CHECK(bytes.text().ends_with(text));
}

TEST_CASE("a shard stays below the folder of its index") {
  const ScratchFolder folder;
  const auto index = folder.write("in/i.json", R"({"weight_map": {"a": "../a.safetensors"}})");
  CHECK_THROWS_WITH(load_archive(index), mentions("must stay below"));
}

TEST_CASE("every format gives back the same bits") {
  const std::vector<Scalar> values = {0.1, -0.0, HUGE_VAL, -HUGE_VAL, NAN, 1e-40};
  NamedTensors tensors = {{"a \"b\"/é", Tensor(TensorType(DType::Int8, {2, 0, 3}))},
                          {"value", Tensor::filled({DType::Float32, {}}, 2.0)}};
  for (DType dtype : kAllDTypes) {
    tensors.push_back({to_text(dtype), Tensor::of({dtype, {2, 3}}, values)});
  }
  const std::string name = GENERATE("a.npz", "a.SAFETENSORS", "a.json");
  const ScratchFolder folder;
  save_tensors(folder / name, tensors);
  const NamedTensors loaded = load_archive(folder / name);
  REQUIRE(loaded.size() == tensors.size());
  for (size_t index = 0; index < loaded.size(); ++index) {
    CHECK(loaded[index].name == tensors[index].name);
    CHECK(same_bits(loaded[index].value, tensors[index].value));
  }
  save_tensors(folder / name, {});
  CHECK(load_archive(folder / name).empty());
}

TEST_CASE("files are written byte for byte as their own libraries write them") {
  const std::string name = GENERATE("plain.npy", "scalar.npy", "shard-1.safetensors");
  const ScratchFolder folder;
  save_tensors(folder / name, load_archive(format_sample(name)));
  CHECK(folder.read(name) == read_file(format_sample(name)).text());
}

TEST_CASE("text holds one tensor, or several by name") {
  const ScratchFolder folder;
  CHECK(member(folder.write("a.json", "[[1, 2]]")).shape() == Shape{1, 2});
  CHECK(member(folder.write("a.yml", "{dtype: int8, value: [1]}")).dtype() == DType::Int8);
  CHECK(load_archive(folder.write("a.json", R"({"value": 1, "y": [2]})")).size() == 2);
  CHECK_THROWS_WITH(member(folder.write("a.yaml", "x: {file: a.yaml}"), "x"),
                    mentions("another file"));
}

}  // namespace graphrun
