-- Times are milliseconds since 1970, UTC. An id of 0 means none. docs/schema.md describes it all.

CREATE TABLE state (
  id INTEGER PRIMARY KEY CHECK (id = 1),
  commits INTEGER NOT NULL DEFAULT 0,
  last_event INTEGER NOT NULL DEFAULT 0,
  clock INTEGER NOT NULL DEFAULT 0,
  config_event INTEGER NOT NULL DEFAULT 0,
  base_checkpoint INTEGER NOT NULL DEFAULT 0,
  base_event INTEGER NOT NULL DEFAULT 0,     -- events up to here are pruned
  rolled_event INTEGER NOT NULL DEFAULT 0,   -- trades up to here are all in candle_rows
  rolling_event INTEGER NOT NULL DEFAULT 0,  -- and those up to here are in some of them
  names_checksum INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO state (id) VALUES (1);

CREATE TABLE notes (key TEXT PRIMARY KEY, value ANY NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE cluster (key TEXT PRIMARY KEY, value BLOB NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE names (
  kind TEXT NOT NULL,
  id INTEGER NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (kind, id)
) STRICT, WITHOUT ROWID;

-- Rows are only appended, and a forgotten name is set to NULL. SQLite then never moves a name between
-- pages, which would leave copies that secure_delete does not erase.
CREATE TABLE players (slot INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, name TEXT) STRICT;

CREATE TABLE configs (
  event INTEGER PRIMARY KEY,
  file_name TEXT NOT NULL,
  checksum INTEGER NOT NULL,
  toml TEXT NOT NULL,
  catalog BLOB NOT NULL
) STRICT;

-- A row whenever a config adds an item or changes one of these. They outlive pruning, as candles do.
CREATE TABLE item_terms (
  item TEXT NOT NULL,
  event INTEGER NOT NULL,
  family TEXT NOT NULL,
  currency TEXT NOT NULL,
  price REAL,
  sell_price REAL,
  PRIMARY KEY (item, event)
) STRICT, WITHOUT ROWID;

-- No index: each one would cost most of the rate at which trades can be stored.
CREATE TABLE trade_rows (
  id INTEGER PRIMARY KEY,  -- event * 2048 + line
  at INTEGER NOT NULL,
  player INTEGER NOT NULL,
  back INTEGER NOT NULL,   -- how many events ago the player's previous one was, or 0
  item INTEGER NOT NULL,
  market INTEGER NOT NULL,
  side INTEGER NOT NULL,   -- 0 buy, 1 sell
  quantity INTEGER NOT NULL,
  total INTEGER NOT NULL,
  mark REAL NOT NULL
) STRICT;

-- Only for lines that leave the defaults.
CREATE TABLE trade_details (
  id INTEGER PRIMARY KEY,
  modifier REAL NOT NULL,
  quality REAL NOT NULL,
  flags INTEGER NOT NULL,  -- 1 flat, 2 bound, 4 paid, 8 offered
  total_limit INTEGER,
  order_id TEXT NOT NULL,
  contents INTEGER NOT NULL
) STRICT;

CREATE TABLE event_rows (
  event INTEGER NOT NULL,
  part INTEGER NOT NULL,
  type TEXT NOT NULL,
  action TEXT NOT NULL,
  at INTEGER NOT NULL,
  player INTEGER NOT NULL,
  back INTEGER NOT NULL,
  market INTEGER NOT NULL,
  item INTEGER NOT NULL,
  family INTEGER NOT NULL,
  subject INTEGER NOT NULL,
  value REAL NOT NULL,
  amount INTEGER NOT NULL,
  order_id TEXT NOT NULL,
  who TEXT,
  why TEXT,
  PRIMARY KEY (event, part)
) STRICT, WITHOUT ROWID;
CREATE INDEX event_rows_by_item ON event_rows (item, event) WHERE item <> 0;

CREATE TABLE journal_checksums (block INTEGER PRIMARY KEY, checksum INTEGER NOT NULL) STRICT;

CREATE TABLE quota_period_rows (
  ends INTEGER NOT NULL,
  rule INTEGER NOT NULL,
  market INTEGER NOT NULL,
  item INTEGER NOT NULL,
  family INTEGER NOT NULL,
  starts INTEGER NOT NULL,
  sold REAL NOT NULL,
  quota REAL NOT NULL,
  PRIMARY KEY (ends, rule, market, item, family)
) STRICT, WITHOUT ROWID;

CREATE TABLE candle_rows (
  hour INTEGER NOT NULL,  -- since 1970
  item INTEGER NOT NULL,
  market INTEGER NOT NULL,
  side INTEGER NOT NULL,
  first_event INTEGER NOT NULL,
  last_event INTEGER NOT NULL,
  open REAL NOT NULL,
  high REAL NOT NULL,
  low REAL NOT NULL,
  close REAL NOT NULL,
  trades INTEGER NOT NULL,
  units INTEGER NOT NULL,
  gold REAL NOT NULL,
  refunded_units INTEGER NOT NULL,
  refunded_gold REAL NOT NULL,
  PRIMARY KEY (hour, item, market, side)
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints (
  id INTEGER PRIMARY KEY,
  parent INTEGER NOT NULL,  -- the one that this holds the changes to; 0 for a full one
  event INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  config_event INTEGER NOT NULL,
  parts INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  complete INTEGER NOT NULL
) STRICT;

CREATE TABLE checkpoint_parts (
  checkpoint INTEGER NOT NULL,
  part INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (checkpoint, part)
) STRICT;

-- For people: names in place of ids, and readable times.

CREATE VIEW trades AS
SELECT t.id, t.id >> 11 AS event, t.id & 2047 AS line,
       strftime('%Y-%m-%dT%H:%M:%fZ', t.at / 1000.0, 'unixepoch') AS time, t.at,
       iif(t.side, 'sell', 'buy') AS side,
       (SELECT name FROM players WHERE id = t.player) AS player, t.player AS player_id,
       (SELECT name FROM names WHERE kind = 'item' AND id = t.item) AS item,
       (SELECT name FROM names WHERE kind = 'market' AND id = t.market) AS market,
       t.quantity, t.total, t.mark,
       coalesce(d.modifier, 1.0) AS modifier, coalesce(d.quality, 1.0) AS quality,
       coalesce(d.flags & 1, 0) > 0 AS flat, coalesce(d.flags & 2, 0) > 0 AS bound,
       coalesce(d.flags & 4, 0) > 0 AS paid, coalesce(d.flags & 8, 0) > 0 AS offered,
       d.total_limit, nullif(d.order_id, '') AS order_id
FROM trade_rows AS t LEFT JOIN trade_details AS d ON d.id = t.id;

CREATE VIEW buys AS SELECT * FROM trades WHERE side = 'buy';
CREATE VIEW sells AS SELECT * FROM trades WHERE side = 'sell';

CREATE VIEW other_events AS
SELECT e.event, e.part, strftime('%Y-%m-%dT%H:%M:%fZ', e.at / 1000.0, 'unixepoch') AS time, e.at, e.type,
       (SELECT name FROM players WHERE id = e.player) AS player, nullif(e.player, 0) AS player_id,
       (SELECT name FROM names WHERE kind = 'market' AND id = e.market) AS market,
       (SELECT name FROM names WHERE kind = 'item' AND id = e.item) AS item,
       (SELECT name FROM names WHERE kind = 'family' AND id = e.family) AS family,
       (SELECT name FROM names WHERE id = e.subject AND kind = CASE e.type
          WHEN 'mission' THEN 'mission' WHEN 'stats' THEN 'stat' WHEN 'import' THEN 'stat'
          WHEN 'population' THEN 'segment' WHEN 'join' THEN 'group' WHEN 'influence' THEN 'group'
          WHEN 'quota' THEN 'rule' WHEN 'reset_counters' THEN 'rule' END) AS subject,
       nullif(e.action, '') AS action, e.value, e.amount, nullif(e.order_id, '') AS order_id,
       r.who, r.why
FROM event_rows AS e LEFT JOIN event_rows AS r ON r.event = e.event AND r.part = 0;

CREATE VIEW refunds AS
SELECT event, time, at, order_id, action AS side, player, player_id, item, market,
       CAST(value AS INTEGER) AS quantity, amount AS total, who, why
FROM other_events WHERE type = 'refund';

CREATE VIEW missions AS
SELECT event, time, at, player, player_id, subject AS mission FROM other_events WHERE type = 'mission';

CREATE VIEW population_events AS
SELECT event, time, at, type, player, player_id,
       iif(type = 'population', NULL, subject) AS stat, iif(type = 'population', subject, NULL) AS segment,
       action, iif(subject IS NOT NULL, value, iif(action = 'seen', amount, NULL)) AS value
FROM other_events WHERE type IN ('login', 'logout', 'forget', 'stats', 'import', 'population');

CREATE VIEW group_events AS
SELECT event, time, at, type, player, player_id, subject AS group_name, market,
       iif(type = 'influence', value, NULL) AS points
FROM other_events WHERE type IN ('join', 'influence');

CREATE VIEW quota_changes AS
SELECT event, time, at, subject AS rule, value AS quota, who, why FROM other_events WHERE type = 'quota';

CREATE VIEW admin_actions AS
SELECT event, time, at, type, who, why, item, family, market, subject AS rule, player, action AS side,
       CASE WHEN type IN ('pin', 'quota') THEN value WHEN type IN ('refund', 'confirm_leap') THEN amount END
         AS value,
       order_id
FROM other_events
WHERE type IN ('config', 'pin', 'unpin', 'freeze', 'thaw', 'reset_counters', 'reset_marks', 'confirm_leap')
   OR (type IN ('quota', 'refund') AND who IS NOT NULL);

CREATE VIEW quota_periods AS
SELECT (SELECT name FROM names WHERE kind = 'rule' AND id = q.rule) AS rule,
       strftime('%Y-%m-%dT%H:%M:%fZ', q.starts / 1000.0, 'unixepoch') AS starts,
       strftime('%Y-%m-%dT%H:%M:%fZ', q.ends / 1000.0, 'unixepoch') AS ends,
       (SELECT name FROM names WHERE kind = 'market' AND id = q.market) AS market,
       (SELECT name FROM names WHERE kind = 'item' AND id = q.item) AS item,
       (SELECT name FROM names WHERE kind = 'family' AND id = q.family) AS family,
       q.sold, q.quota
FROM quota_period_rows AS q;

CREATE VIEW candles AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', c.hour * 3600, 'unixepoch') AS time, c.hour * 3600000 AS at,
       n.name AS item, nullif(t.family, '') AS family, t.currency,
       (SELECT name FROM names WHERE kind = 'market' AND id = c.market) AS market,
       iif(c.side, 'sell', 'buy') AS side,
       iif(c.trades, c.open, NULL) AS open, iif(c.trades, c.high, NULL) AS high,
       iif(c.trades, c.low, NULL) AS low, iif(c.trades, c.close, NULL) AS close,
       c.trades, c.units, c.gold, c.refunded_units, c.refunded_gold
FROM candle_rows AS c
LEFT JOIN names AS n ON n.kind = 'item' AND n.id = c.item
LEFT JOIN item_terms AS t ON t.item = n.name
  AND t.event = (SELECT max(event) FROM item_terms WHERE item = n.name AND event <= c.first_event);
