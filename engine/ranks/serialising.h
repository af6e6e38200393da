// Values as bytes, for another rank of the same program. A struct takes part by having a function
// fields_of(value) that ties its members.
#pragma once

#include <cstring>
#include <string>
#include <tuple>
#include <vector>

#include "kernels/support/error.h"
#include "kernels/tensor/tensor.h"

namespace graphrun {

class Packer {
 public:
  template <typename T>
  void add(const T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      add_bytes(std::as_bytes(std::span(&value, 1)));
    } else if constexpr (requires { value.begin(); }) {
      add(value.size());
      for (const auto& item : value) {
        add(item);
      }
    } else {
      std::apply([this](const auto&... fields) { (this->add(fields), ...); },
                 fields_of(const_cast<T&>(value)));
    }
  }

  template <typename T>
  void add(const Named<T>& named) {
    add(named.name);
    add(named.value);
  }

  void add(const Tensor& tensor) {
    add(tensor.dtype());
    add(tensor.shape());
    add_bytes(tensor.bytes());
  }

  std::string finish() { return std::move(bytes_); }

 private:
  void add_bytes(std::span<const std::byte> bytes) {
    bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : bytes_(bytes) {}

  template <typename T>
  T take() {
    return take(std::type_identity<T>());
  }

 private:
  template <typename T>
  T take(std::type_identity<T> /*type*/) {
    T value{};
    if constexpr (std::is_trivially_copyable_v<T>) {
      take_bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (requires { value.begin(); }) {
      for (auto left = take<size_t>(); left > 0; --left) {
        value.push_back(take<typename T::value_type>());
      }
    } else {
      std::apply(
          [this]<typename... Field>(Field&... fields) { ((fields = this->take<Field>()), ...); },
          fields_of(value));
    }
    return value;
  }

  template <typename T>
  Named<T> take(std::type_identity<Named<T>> /*type*/) {
    return {take<std::string>(), take<T>()};
  }

  Tensor take(std::type_identity<Tensor> /*type*/) {
    Tensor tensor(TensorType{take<DType>(), take<Shape>()});
    take_bytes(tensor.bytes());
    return tensor;
  }

  void take_bytes(std::span<std::byte> target) {
    if (target.size() > bytes_.size()) {
      fail("a message from another rank is cut off; all ranks need the same graphrun");
    }
    std::memcpy(target.data(), bytes_.data(), target.size());
    bytes_.remove_prefix(target.size());
  }

  std::string_view bytes_;
};

template <typename T>
std::string packed(const T& value) {
  Packer packer;
  packer.add(value);
  return packer.finish();
}

template <typename T>
T unpacked(std::string_view bytes) {
  return Unpacker(bytes).take<T>();
}

}  // namespace graphrun
