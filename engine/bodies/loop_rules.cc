// The derivatives and the batching rule of a loop, which are loops themselves.
#include "engine/bodies/branch.h"
#include "engine/bodies/loop.h"
#include "engine/bodies/sized.h"
#include "engine/primitives/maths.h"
#include "engine/primitives/tangents.h"
#include "engine/transforms/batching.h"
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

// What a body reads of a carry that it otherwise only updates, such as one row of a table that it
// fills. Saving that for each turn spares saving the whole carry.
ValueIds rows_read_from_carries(const Graph& body, size_t carries) {
  constexpr int64_t kLeastSaving = 4;
  Flags is_carry(body.types.size());
  for (ValueId carry : part(body.inputs, 0, carries)) {
    is_carry[carry] = true;
  }
  ValueIds rows;
  for (const Node& node : body.nodes) {
    if (node.outputs.size() != 1 || node.primitive->effect() != Effect::None) {
      continue;
    }
    const Flags is_read = node.primitive->residuals(body.types_of(node.inputs)).inputs;
    int64_t largest = 0;
    for (size_t index = 0; index < node.inputs.size(); ++index) {
      if (is_carry[node.inputs[index]] && !is_read[index]) {
        largest = std::max(largest, body.types[node.inputs[index]].count());
      }
    }
    const ValueId output = node.outputs[0];
    const int64_t count = body.types[output].count();
    is_carry[output] = count == largest;
    if (count > 0 && count <= largest / kLeastSaving) {
      rows.push_back(output);
    }
  }
  return rows;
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

// A while counts its turns first, and goes back through a scan that has room for them.
Tangents Loop::add_vjp(const Application& at, Tangents&& cotangents, const Flags& wanted,
                       Tangents& so_far) const {
  const Tangents sums = std::exchange(so_far, {});
  if (trip_.length) {
    return go_back(*trip_.length, at.inputs, cotangents, wanted, sums);
  }
  const Tangents given = joined(cotangents, sums);
  const auto with_room = [self = std::static_pointer_cast<const Loop>(shared_from_this()), wanted,
                          is_given = presence(given)](int64_t room, const Arrays& all) {
    const Tangents tangents = spaced_out(part(all, wanted.size()), is_given);
    const Tangents found =
        self->go_back(room, part(all, 0, wanted.size()), part(tangents, 0, self->carries_), wanted,
                      part(tangents, self->carries_));
    return completed(found, self->operands(), wanted);
  };
  const Arrays all = joined(at.inputs, present(given));
  const auto sized = std::make_shared<Sized>(with_room, types_of(all), chosen(operands(), wanted));
  return spaced_out(Builder::current().emit(sized, inserted(all, 0, count_turns(at.inputs))),
                    wanted);
}

Array Loop::count_turns(const Arrays& inputs) const {
  const Parts<Array> given = split(inputs);
  const auto turn_and_count = [&](const Arrays& carries, const Arrays&) {
    const Arrays next = turn(part(carries, 0, carries_), {}, given.constants);
    return joined(next, {carries.back() + 1});
  };
  const Arrays start = joined(given.carries, {scalar(DType::Int64, false)});
  return loop(trip_, start, {}, turn_and_count).back();
}

// Saves the carries of every turn, and then goes back through them. Those that the way back turns
// out not to read are dead code.
Tangents Loop::go_back(int64_t room, const Arrays& inputs, const Tangents& cotangents,
                       const Flags& wanted, const Tangents& sums) const {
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
  const Types constant_types = types_of(given.constants);
  const size_t live_count = chosen(carried, live).size();
  const size_t varying = carries_ + sequences_;

  // The spare turns of a while do nothing.
  const auto unless_spare = [&](const Arrays& carries, const std::function<Arrays()>& work,
                                const std::function<Arrays()>& idle) {
    return trip_.length ? work() : branch(carries[0], work, idle);
  };

  const ValueIds rows = rows_read_from_carries(graph, carries_);
  Graph with_rows = graph;
  with_rows.outputs = joined(part(graph.outputs, 0, carries_), rows);
  const auto turn_and_save = [&](const Arrays& carries, const Arrays& slices) {
    const Arrays operands = joined(joined(carries, slices), given.constants);
    const Arrays next = unless_spare(
        carries, [&] { return recompute(with_rows, operands); },
        [&] { return joined(carries, stand_ins(graph.types_of(rows))); });
    return joined(next, carries);
  };
  const Arrays saved =
      loop({room, trip_.is_reversed}, given.carries, given.sequences, turn_and_save);

  // Going back, the carries are the live cotangents and then the sums for the constants. The slices
  // are the saved carries, the sequences, the saved rows, and the cotangents of the stacks.
  const auto turn_back = [&](const Arrays& carries, const Arrays& slices) {
    SavedValues known;
    for (size_t row = 0; row < rows.size(); ++row) {
      known.emplace(rows[row], slices[varying + row]);
    }
    const Tangents seeds =
        joined(spaced_out(carries, live),
               spaced_out(part(slices, varying + rows.size()), presence(of_stacks)));
    const Tangents so_far =
        joined(Tangents(varying), spaced_out(part(carries, live_count), found.constants));
    const auto work = [&] {
      const Arrays operands = joined(part(slices, 0, varying), given.constants);
      const auto back = split(pull_back(graph, operands, seeds, sought, so_far, known));
      return joined(
          joined(completed(back.carries, carried, live),
                 completed(back.constants, constant_types, found.constants)),
          completed(back.sequences, split(body_.input_types()).sequences, found.sequences));
    };
    return unless_spare(slices, work, [&] { return carries; });
  };
  const Arrays start = joined(completed(part(cotangents, 0, carries_), carried, live),
                              completed(split(sums).constants, constant_types, found.constants));
  const Arrays saved_rows = part(saved, carries_, carries_ + rows.size());
  const Arrays slices = joined(joined(part(saved, carries_ + rows.size()), given.sequences),
                               joined(saved_rows, present(of_stacks)));
  const Arrays outputs = loop({room, !trip_.is_reversed}, start, slices, turn_back);

  const Tangents terms = joined(
      joined(spaced_out(outputs, live), spaced_out(part(outputs, start.size()), found.sequences)),
      spaced_out(part(outputs, live_count), found.constants));
  Tangents result = sums;
  for (size_t input = 0; input < result.size(); ++input) {
    if (terms[input] && input >= varying) {
      result[input] = terms[input];
    } else if (terms[input] && wanted[input]) {
      accumulate(result[input], *terms[input]);
    }
  }
  return result;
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
