// All that a build without DUCAT_CLUSTER has of the cluster.
#include "runtime/cluster_link.hpp"

namespace ducat::runtime {

Result<std::unique_ptr<ClusterLink>> ClusterLink::prepare(const Options&,
                                                          const std::shared_ptr<const model::Config>&) {
  return Error(Code::bad_argument,
               "this build of ducat has no cluster: configure it with -DDUCAT_CLUSTER=ON");
}

}  // namespace ducat::runtime
