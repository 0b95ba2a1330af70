// What a cluster's node keeps beside the journal. The store does not look inside.
#pragma once

#include <map>
#include <string>

namespace ducat::store {

class Connection;

/// Bytes by key. When they are written, an empty value deletes its key.
using ClusterRows = std::map<std::string, std::string>;

ClusterRows read_cluster_rows(Connection& db);
void write_cluster_rows(Connection& db, const ClusterRows& rows);

}  // namespace ducat::store
