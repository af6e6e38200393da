// Joins the outputs of batches into what one run of all the rows would give.
#pragma once

#include "engine/session/batches.h"
#include "engine/session/configuration.h"

namespace graphrun {

// How the batches of one output make the whole.
struct Seam {
  enum class Kind : uint8_t {
    Unknown,  // the model takes only one size of batch
    Rows,     // `axis` has a place for each row
    Pieces,   // `axis` has some other size, and the batches follow each other along it
    Same,     // every batch gives the whole
    Values,   // every batch gives one value
  };

  Kind kind = Kind::Unknown;
  int axis = 0;
};

// By the name of the output.
using Seams = std::map<std::string, Seam>;

class BatchJoiner {
 public:
  // Finds each output's seam by trying the model on one batch and on two as one, in sessions of
  // its own. Throws for an output that has none.
  BatchJoiner(const std::shared_ptr<const Model>& model, SessionMaker sessions,
              const Batches& batches);

  // `outputs` has an entry for each batch.
  NamedTensors join(const std::vector<NamedTensors>& outputs) const;

 private:
  Tensor join_output(const std::string& name, const std::vector<Tensor>& parts) const;
  bool has_rows_along(const std::vector<Tensor>& parts, int axis) const;

  const Batches& batches_;
  Seams seams_;
};

}  // namespace graphrun
