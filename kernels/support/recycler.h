#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace graphrun {

// An allocator for the small objects that every operator call makes and drops, such as the
// control blocks of shared pointers. A steady run reuses them, and never reaches malloc.
template <typename T>
class Recycler {
 public:
  using value_type = T;

  Recycler() = default;
  template <typename Other>
  Recycler(const Recycler<Other>&) {}

  T* allocate(size_t count) {
    if (count != 1 || spares_.first == nullptr) {
      return static_cast<T*>(::operator new(count * sizeof(T)));
    }
    Spare* spare = spares_.first;
    spares_.first = spare->next;
    return reinterpret_cast<T*>(spare);
  }

  void deallocate(T* object, size_t count) {
    static_assert(sizeof(T) >= sizeof(Spare));
    if (count != 1 || (!spares_.is_open && !open())) {
      ::operator delete(object);
      return;
    }
    spares_.first = new (object) Spare{spares_.first};
  }

  bool operator==(const Recycler&) const = default;

 private:
  struct Spare {
    Spare* next;
  };

  // Plain data, which a thread reaches without first asking whether it has been constructed.
  struct Spares {
    Spare* first;
    bool is_open;
    // Static objects may still release buffers after their thread's list is gone.
    bool has_closed;
  };

  struct Closer {
    ~Closer() {
      while (spares_.first != nullptr) {
        ::operator delete(std::exchange(spares_.first, spares_.first->next));
      }
      spares_ = {.has_closed = true};
    }
  };

  static bool open() {
    if (!spares_.has_closed) {
      thread_local const Closer closer;
      spares_.is_open = true;
    }
    return spares_.is_open;
  }

  static inline thread_local Spares spares_{};
};

}  // namespace graphrun
