// A node that cannot connect says what to mend.
#include "cluster/credentials.hpp"
#include "cluster/realm.hpp"

namespace ducat::test {

TEST_CASE("a malformed .creds file is refused by name, and not quoted") {
  // The key is 32 zero bytes.
  const std::string seed = "SUAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEQ";
  const auto creds = [](const std::string& jwt, const std::string& key) {
    return "-----BEGIN NATS USER JWT-----\n" + jwt + "\n------END NATS USER JWT------\n\nA note\n\n" +
           "-----BEGIN USER NKEY SEED-----\n" + key + "\n------END USER NKEY SEED------\n";
  };
  Realm realm;
  CHECK(cluster::check_credentials(realm.scratch.write("good.creds", creds("a.b.c", seed))));
  std::string mistyped = seed;
  mistyped[20] = 'B';
  for (const std::string& contents : {std::string(), seed, creds("sesame", seed), creds("a.b.c", mistyped)}) {
    realm.cluster.credentials_file = realm.scratch.write("bad.creds", contents);
    const std::string refusal = realm.refusal("east");
    CHECK(refusal.starts_with("bad_argument: " + realm.cluster.credentials_file));
    CHECK((!contains(refusal, "sesame") && !contains(refusal, "SUAAAAAA")));
  }
}

TEST_CASE("the permissions in the guide are enough, and a lack of them is named") {
  Realm realm(1, R"(authorization { users: [
    { user: full, password: "open, sesame",
      permissions: { publish: ["ducat.main.>", "$JS.API.>", "$JS.FC.>"], subscribe: "_INBOX.>" } },
    { user: no_api, password: sesame, permissions: { publish: "ducat.main.>" } },
    { user: no_log, password: sesame, permissions: { publish: "$JS.>" } }
  ] })");
  realm.cluster.servers = realm.servers.urls("nats://full:open%2C%20sesame@127.0.0.1");
  Economy node = realm.open("east");
  CHECK(buy(node, "ore"));
  for (const std::string user : {"no_api", "no_log"}) {
    realm.cluster.servers = realm.servers.urls("nats://" + user + ":sesame@127.0.0.1");
    const std::string refusal = realm.refusal(user);
    CHECK_MESSAGE((refusal.starts_with("permission_denied") && contains(refusal, "ducat.main.>, $JS.API.>")),
                  refusal);
    CHECK(!contains(refusal, "sesame"));
  }
}

TEST_CASE("a server without JetStream is named") {
  Realm realm(1, "jetstream: false");
  const BareClient started(realm.cluster.servers);
  realm.cluster.join_timeout = 1s;
  CHECK(contains(realm.refusal("east"), "JetStream is not enabled"));
}

}  // namespace ducat::test
