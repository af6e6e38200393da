// The derivatives and the batching rule of a loop, which are loops themselves.
#include "engine/primitives/branch.h"
#include "engine/primitives/loop.h"
#include "engine/primitives/sized.h"
#include "engine/trace/maths.h"
#include "engine/transforms/batching.h"
#include "engine/transforms/tangents.h"
#include "engine/transforms/tape.h"

namespace graphrun {
namespace {

// A property that one turn passes from carry to carry holds for all that it can ever reach.
// `turn` is only tried: what it emits is thrown away.
Flags closure(Flags flags, const std::function<Flags(const Flags&)>& turn) {
  Flags before;
  do {
    before = flags;
    Builder::current().trace({}, [&](const Arrays&) {
      flags = either(before, turn(before));
      return Arrays();
    });
  } while (flags != before);
  return flags;
}

Arrays stand_ins(const Types& types) {
  return each(types, [](const TensorType& type) { return zeros(type); });
}

// Zeros where a flag is set and there is no tangent yet; nothing where it is not set.
Arrays completed(const Tangents& tangents, const Types& types, const Flags& flags) {
  return or_zeros(chosen(tangents, flags), chosen(types, flags));
}

}  // namespace

Tangents Loop::jvp(const Application& at, const Tangents& tangents) const {
  const Graph& graph = body_.graph();
  const Types types = body_.input_types();
  const Parts<Array> given = split(at.inputs);
  const Parts<std::optional<Array>> seeds = split(tangents);
  const Types carried = types_of(given.carries);
  const Flags moving = closure(presence(seeds.carries), [&](const Flags& flags) {
    const Flags all = joined(flags, part(presence(tangents), carries_));
    return presence(
        push_forward(graph, stand_ins(types), spaced_out(stand_ins(chosen(types, all)), all))
            .tangents);
  });

  Flags stacked;
  const Arrays outputs = loop(
      trip_, joined(given.carries, completed(seeds.carries, carried, moving)),
      joined(given.sequences, present(seeds.sequences)),
      [&](const Arrays& carries, const Arrays& slices) {
        const Arrays inputs = joined(
            joined(part(carries, 0, carries_), part(slices, 0, sequences_)), given.constants);
        const Tangents of_carries = spaced_out(part(carries, carries_), moving);
        const Tangents of_slices = spaced_out(part(slices, sequences_), presence(seeds.sequences));
        const Pushed next =
            push_forward(graph, inputs, joined(joined(of_carries, of_slices), seeds.constants));
        stacked = presence(part(next.tangents, carries_));
        const Arrays carried_on = completed(part(next.tangents, 0, carries_), carried, moving);
        return joined(joined(part(next.outputs, 0, carries_), carried_on),
                      present(part(next.tangents, carries_)));
      });
  return spaced_out(part(outputs, carries_), joined(moving, stacked));
}

Tangents Loop::vjp(const Application& at, const Tangents& cotangents, const Flags& wanted) const {
  return trip_.length ? counted_vjp(at.inputs, cotangents, wanted)
                      : while_vjp(at.inputs, cotangents, wanted);
}

// Saves the carries of every turn, and then goes back through them.
Tangents Loop::counted_vjp(const Arrays& inputs, const Tangents& cotangents,
                           const Flags& wanted) const {
  const Graph& graph = body_.graph();
  const Parts<Array> given = split(inputs);
  const Types carried = types_of(given.carries);
  const Tangents of_stacks = part(cotangents, carries_);
  const Flags sought =
      joined(each(carried, [](const TensorType& type) { return is_float(type.dtype()); }),
             part(wanted, carries_));
  Flags reached;
  const Flags live = closure(part(presence(cotangents), 0, carries_), [&](const Flags& flags) {
    const Flags all = joined(flags, presence(of_stacks));
    const Tangents seeds = spaced_out(stand_ins(chosen(body_.output_types(), all)), all);
    reached = presence(pull_back(graph, stand_ins(body_.input_types()), seeds, sought));
    return reached;
  });
  const Parts<bool> found = split(reached);
  const size_t live_count = chosen(carried, live).size();
  const Types summed = chosen(types_of(given.constants), found.constants);

  const auto turn_and_save = [&](const Arrays& carries, const Arrays& slices) {
    return joined(part(turn(carries, slices, given.constants), 0, carries_), carries);
  };
  const Arrays saved = part(loop(trip_, given.carries, given.sequences, turn_and_save), carries_);

  // Going back, the carries are the live cotangents and then the sums for the constants. The
  // slices are the saved carries, the sequences, and the cotangents of the stacks.
  const auto turn_back = [&](const Arrays& carries, const Arrays& slices) {
    const size_t varying = carries_ + sequences_;
    const Tangents seeds =
        joined(spaced_out(carries, live), spaced_out(part(slices, varying), presence(of_stacks)));
    const Parts<std::optional<Array>> back =
        split(pull_back(graph, joined(part(slices, 0, varying), given.constants), seeds, sought));
    Arrays next = completed(back.carries, carried, live);
    for (const Array& term :
         completed(back.constants, types_of(given.constants), found.constants)) {
      next.push_back(carries[next.size()] + term);
    }
    return joined(next,
                  completed(back.sequences, split(body_.input_types()).sequences, found.sequences));
  };
  const Arrays outputs =
      loop({trip_.length, !trip_.is_reversed},
           joined(completed(part(cotangents, 0, carries_), carried, live), stand_ins(summed)),
           joined(joined(saved, given.sequences), present(of_stacks)), turn_back);

  Tangents result =
      joined(joined(spaced_out(outputs, live),
                    spaced_out(part(outputs, live_count + summed.size()), found.sequences)),
             spaced_out(part(outputs, live_count), found.constants));
  for (size_t carry = 0; carry < carries_; ++carry) {
    result[carry] = wanted[carry] ? result[carry] : std::nullopt;
  }
  return result;
}

// Counts the turns, and differentiates a scan with room for them, whose spare turns do nothing.
Tangents Loop::while_vjp(const Arrays& inputs, const Tangents& cotangents,
                         const Flags& wanted) const {
  const Arrays constants = split(inputs).constants;
  const Arrays start = joined(split(inputs).carries, {scalar(DType::Int64, false)});
  const Array turns = loop(trip_, start, {}, [&](const Arrays& carries, const Arrays&) {
                        const Arrays next = turn(part(carries, 0, carries_), {}, constants);
                        return joined(next, {carries.back() + 1});
                      }).back();

  const auto self = std::static_pointer_cast<const Loop>(shared_from_this());
  const auto as_scan = [self](int64_t room, const Arrays& operands) {
    const Parts<Array> given = self->split(operands);
    return loop({room}, given.carries, {}, [&](const Arrays& carries, const Arrays&) {
      return branch(
          carries[0], [&] { return self->turn(carries, {}, given.constants); },
          [&] { return carries; });
    });
  };
  const Application at{inserted(inputs, 0, turns)};
  return part(Sized(as_scan, operands(), results()).vjp(at, cotangents, inserted(wanted, 0, false)),
              1);
}

// Runs until no slice goes on; those that have stopped keep their carries.
std::vector<Batched> Loop::while_per_slice(const Batch& batch,
                                           const std::vector<Batched>& inputs) const {
  const Parts<Batched> given = split(inputs);
  const Flags all(carries_, true);
  const auto with_verdict = [&](Arrays carries) {
    carries[0] = batch.mask ? carries[0] & *batch.mask : carries[0];
    return inserted(carries, 0, reduce_all(Op::Max, carries[0]));
  };
  const Arrays start = with_verdict(spread_where(batch, given.carries, all));
  const Arrays outputs = loop(trip_, start, {}, [&](const Arrays& carries, const Arrays&) {
    const Arrays before = part(carries, 1);
    Arrays after = replay_masked(body_.graph(), {batch.size, before[0]},
                                 joined(with_flags(before, all), given.constants));
    for (size_t carry = 0; carry < carries_; ++carry) {
      after[carry] =
          select(Batch::along_batch(before[0], after[carry]), after[carry], before[carry]);
    }
    return with_verdict(after);
  });
  return with_flags(part(outputs, 1), all);
}

std::vector<Batched> Loop::batch(const Batch& batch, const std::vector<Batched>& inputs) const {
  const Parts<Batched> given = split(inputs);
  const Flags sliced = mapped_flags(given.sequences);
  const Flags mapped = closure(mapped_flags(given.carries), [&](const Flags& flags) {
    const Flags all = joined(flags, part(mapped_flags(inputs), carries_));
    const Arrays plain = stand_ins(body_.input_types());
    const Arrays arguments = spread_where(batch, with_flags(plain, Flags(all.size())), all);
    return mapped_flags(replay_batched(body_.graph(), batch, with_flags(arguments, all)));
  });
  if (!trip_.length && mapped[0]) {
    return while_per_slice(batch, inputs);
  }

  const auto swap_if_mapped = [](const Batched& x) {
    return x.is_mapped ? move_axis(x.array, 0, 1) : x.array;
  };
  Flags flags;
  const Arrays outputs = loop(
      trip_, spread_where(batch, given.carries, mapped), each(given.sequences, swap_if_mapped),
      [&](const Arrays& carries, const Arrays& slices) {
        const auto varying = joined(with_flags(carries, mapped), with_flags(slices, sliced));
        const auto next = replay_batched(body_.graph(), batch, joined(varying, given.constants));
        flags = joined(mapped, part(mapped_flags(next), carries_));
        return spread_where(batch, next, flags);
      });
  const Arrays stacks = each(part(with_flags(outputs, flags), carries_), swap_if_mapped);
  return with_flags(joined(part(outputs, 0, carries_), stacks), flags);
}

}  // namespace graphrun
