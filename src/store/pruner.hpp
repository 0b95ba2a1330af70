// Deleting old events, in slices.
#pragma once

#include "store/checkpoint_keeper.hpp"

namespace ducat::store {

class Pruner {
 public:
  /// Looks for rows that an earlier owner did not get to.
  void reset(const Head& head);

  /// Checks a slice of `base`, and once all of it is whole, makes it where the journal starts.
  void adopt_some(Connection& db, Head& head, CheckpointKeeper& keeper, const Checkpoint& base);

  bool has_rows() const { return has_rows_; }
  /// Deletes some of the rows before the base.
  void delete_some(Connection& db, const Head& head);

 private:
  std::int64_t checking_id_ = 0;
  CheckProgress checked_;
  bool has_rows_ = false;
};

}  // namespace ducat::store
