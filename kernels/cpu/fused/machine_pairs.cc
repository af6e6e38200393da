// Steps that do two instructions, for the common ones on float32 lanes.
#include "kernels/cpu/base/instruction_sets.h"
#include "kernels/cpu/fused/machine.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/fused/machine_pairs.cc"
#include <hwy/foreach_target.h>

#include "kernels/cpu/fused/machine_steps-inl.h"

HWY_BEFORE_NAMESPACE();
namespace graphrun::cpu::HWY_NAMESPACE {
namespace {

template <typename First, typename Second>
void perform_both(const Instruction* instruction, Address* operands, int64_t index, int64_t count,
                  Piece* piece, Floats v0, Floats v1, Floats v2, Floats v3, Floats v4, Floats v5,
                  Floats v6, Floats v7) {
  static_assert(!MindsTail<First>);
  Cursor cursor{instruction, operands, index, count, piece};
  Block<float> block;
  fill(block, v0, v1, v2, v3, v4, v5, v6, v7);
  act<First, false>(cursor, block);
  act_and_go_on<Second>(cursor, block);
}

template <typename... Actions>
struct List {};

template <Op kOp, Source kSource>
using With = Binary<kOp, float, kSource, false>;

// The code grows with the square of these lists, so they hold just what most programs are made of.
using Loads = List<LoadBlock<int32_t>, LoadBlock<Float16>>;
using Middles =
    List<With<Op::Add, Source::Memory>, With<Op::Add, Source::Splat>, With<Op::Sub, Source::Memory>,
         With<Op::Sub, Source::Splat>, With<Op::Mul, Source::Memory>, With<Op::Mul, Source::Splat>,
         With<Op::Max, Source::Splat>, With<Op::Min, Source::Splat>, Square<float>,
         Unary<Op::Abs, float>, SpillBlock<float>, Prefetch<int32_t>>;
using Ends = List<StoreBlock<int32_t>, StreamBlock<int32_t>, Reduce<Op::Add, float>,
                  Reduce<Op::Max, float>, Accumulate<Op::Add, float>, Accumulate<Op::Max, float>>;

template <typename First, typename... Seconds>
MachineStep pair_with(MachineStep second) {
  MachineStep found = nullptr;
  ((found = second == step_for<Seconds>()
                ? reinterpret_cast<MachineStep>(&perform_both<First, Seconds>)
                : found),
   ...);
  return found;
}

template <typename... Firsts, typename... Seconds>
void find_pair(MachineStep first, MachineStep second, List<Firsts...>, List<Seconds...>,
               MachineStep& found) {
  const auto consider = [&]<typename First>(First) {
    if (found == nullptr && first == step_for<First>()) {
      found = pair_with<First, Seconds...>(second);
    }
  };
  (consider(Firsts()), ...);
}

}  // namespace

MachineStep target_paired_step(MachineStep first, MachineStep second) {
  MachineStep found = nullptr;
  find_pair(first, second, Loads(), Middles(), found);
  find_pair(first, second, Loads(), Ends(), found);
  find_pair(first, second, Middles(), Middles(), found);
  find_pair(first, second, Middles(), Ends(), found);
  find_pair(first, second, List<SpillBlock<float>>(), Loads(), found);
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
  find_pair(first, second, Middles(), List<Narrow<Float16>>(), found);
  find_pair(first, second, List<Narrow<Float16>>(), Middles(), found);
#endif
  return found;
}

}  // namespace graphrun::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace graphrun::cpu {

MachineStep paired_step(MachineStep first, MachineStep second) {
  return BEST_VERSION(target_paired_step)(first, second);
}

}  // namespace graphrun::cpu
#endif
