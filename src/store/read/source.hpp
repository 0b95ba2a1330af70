// A read-only connection, and the names that it has looked up.
#pragma once

#include <array>
#include <unordered_map>
#include <vector>

#include "store/head.hpp"

namespace ducat::store {

struct ItemTerms {
  EventNumber event = 0;  ///< of the config that set them
  std::string family;
  std::string currency;
  std::array<std::optional<double>, 2> first_price;  ///< on each side, as the item first had one
};

class Source {
 public:
  explicit Source(std::string given_path);

  const std::string& path() const { return path_; }
  const std::string& resolved_path() const { return resolved_path_; }
  int version() const { return version_; }
  Connection& db() { return *db_; }
  /// Connects anew if an owner has come to a file that was being read without locks.
  Connection& refreshed_db();

  /// Empty for 0. A forgotten player gets a stand-in.
  std::string name(model::Kind kind, model::Id id);
  /// 0 for an empty name, and none for one that is not stored.
  std::optional<model::Id> wanted_id(model::Kind kind, std::string_view name);
  /// As they were at `event`, in the latest snapshot. Valid until the next snapshot.
  const ItemTerms& terms(model::ItemId item, EventNumber event);
  /// Of a line, whose `listed` is 0 if it is the item's own.
  std::string currency(model::ItemId item, model::Id listed, EventNumber event) {
    return listed != 0 ? name(model::Kind::currency, listed) : terms(item, event).currency;
  }
  void notice_config(EventNumber config_event);
  /// Only a backup may be made of such a database, which is how an operator accepts the loss.
  void refuse_lost_wal();

 private:
  bool must_freeze() const;
  void connect();
  std::vector<ItemTerms> read_terms(model::ItemId item);

  std::string path_;
  std::string resolved_path_;
  std::optional<Connection> db_;
  bool frozen_ = false;
  bool has_lost_wal_ = false;
  int version_ = 0;
  std::array<std::unordered_map<model::Id, std::string>, model::kind_count> names_;
  std::unordered_map<model::ItemId, std::vector<ItemTerms>> terms_;
  EventNumber config_event_ = 0;
};

/// One consistent view. The owner's WAL grows for as long as it lasts.
class Snapshot {
 public:
  explicit Snapshot(Source& source)
      : transaction_(source.refreshed_db(), Access::read), head_(read_head(source.db())) {
    source.refuse_lost_wal();
    source.notice_config(head_.config_event);
  }

  const Head& head() const { return head_; }

 private:
  Transaction transaction_;
  Head head_;
};

/// Hands rows to a sink a page at a time.
template <class Row, class Sink>
class Pager {
 public:
  explicit Pager(const Sink& sink) : sink_(sink) {}

  /// Both return whether the sink wants more.
  bool add(Row row) {
    page_.push_back(std::move(row));
    return page_.size() < 1024 || flush();
  }
  bool flush() {
    if (wanted_ && !page_.empty()) wanted_ = sink_(page_);
    page_.clear();
    return wanted_;
  }

 private:
  const Sink& sink_;
  std::vector<Row> page_;
  bool wanted_ = true;
};

}  // namespace ducat::store
