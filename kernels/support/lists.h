// Python's list operations, for the shapes and operand lists that rules rearrange.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <vector>

namespace graphrun {

template <typename T>
std::vector<T> joined(std::vector<T> front, const std::type_identity_t<std::vector<T>>& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

// items[begin:end]
template <typename T>
std::vector<T> part(const std::vector<T>& items, size_t begin, size_t end = SIZE_MAX) {
  return {items.begin() + begin, items.begin() + std::min(end, items.size())};
}

template <typename T>
std::vector<T> inserted(std::vector<T> items, size_t position, std::type_identity_t<T> item) {
  items.insert(items.begin() + position, std::move(item));
  return items;
}

template <typename T>
std::vector<T> without(std::vector<T> items, size_t position) {
  items.erase(items.begin() + position);
  return items;
}

template <typename T>
std::vector<T> replacing(std::vector<T> items, size_t position, std::type_identity_t<T> item) {
  items[position] = std::move(item);
  return items;
}

// The items whose flag is set.
template <typename T>
std::vector<T> chosen(const std::vector<T>& items, const std::vector<bool>& flags) {
  std::vector<T> result;
  for (size_t index = 0; index < items.size(); ++index) {
    if (flags[index]) {
      result.push_back(items[index]);
    }
  }
  return result;
}

// [function(item) for item in items]
template <typename Items, typename Function>
auto each(const Items& items, Function function) {
  std::vector<std::decay_t<decltype(function(*items.begin()))>> result;
  result.reserve(items.size());
  for (const auto& item : items) {
    result.push_back(function(item));
  }
  return result;
}

// list(range(begin, end))
inline std::vector<int> counting(int begin, int end) {
  std::vector<int> numbers(std::max(end - begin, 0));
  std::iota(numbers.begin(), numbers.end(), begin);
  return numbers;
}

template <typename Items, typename Item>
bool contains(const Items& items, const Item& item) {
  return std::find(items.begin(), items.end(), item) != items.end();
}

}  // namespace graphrun
