-- Up to here the clock is known to be right, so nothing later counts towards pruning.
ALTER TABLE state ADD COLUMN settled INTEGER NOT NULL DEFAULT 0;
UPDATE state SET settled = iif(last_event = 0, -62135596800000, clock);  -- or the year 1
ALTER TABLE state ADD COLUMN clock_state BLOB NOT NULL DEFAULT x'';  -- how it stands to the host's

-- The guard's marks of these events are restored as they were. Later trades leave lots.
ALTER TABLE state ADD COLUMN last_of_format_1 INTEGER NOT NULL DEFAULT 0;
UPDATE state SET last_of_format_1 = last_event;

-- Event 0 is now the server's own file, as it was last opened or applied.
ALTER TABLE configs ADD COLUMN format INTEGER NOT NULL DEFAULT 1;  -- by whose rules the text is read
ALTER TABLE configs ADD COLUMN at INTEGER;                         -- NULL in events of format 1
ALTER TABLE configs ADD COLUMN settled INTEGER;                    -- likewise
ALTER TABLE configs ADD COLUMN path TEXT NOT NULL DEFAULT '';
ALTER TABLE configs ADD COLUMN listings BLOB NOT NULL DEFAULT x'';
ALTER TABLE configs ADD COLUMN zone TEXT NOT NULL DEFAULT '';      -- the time zone's offsets

-- `names` and `item_terms` always have the latest name.
CREATE TABLE renames (
  event INTEGER NOT NULL,
  step INTEGER NOT NULL,
  kind TEXT NOT NULL,
  id INTEGER NOT NULL,
  old_name TEXT NOT NULL,
  new_name TEXT NOT NULL,
  PRIMARY KEY (event, step)
) STRICT, WITHOUT ROWID;

-- For the orders and refunds of forgotten players, whose order_id is overwritten with stars.
CREATE TABLE erased_ids (event INTEGER PRIMARY KEY, stand_in TEXT NOT NULL) STRICT;

-- SQLite moves the rows of event_rows between pages, and leaves copies that `forget` cannot erase. Rows that are
-- appended here stay in place.
CREATE TABLE refund_ids (event INTEGER PRIMARY KEY, order_id TEXT NOT NULL) STRICT;

ALTER TABLE event_rows ADD COLUMN vendor INTEGER NOT NULL DEFAULT 0;
ALTER TABLE event_rows ADD COLUMN listing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE event_rows ADD COLUMN currency INTEGER NOT NULL DEFAULT 0;
DROP VIEW other_events;
CREATE VIEW other_events AS
SELECT e.event, e.part, strftime('%Y-%m-%dT%H:%M:%fZ', e.at / 1000.0, 'unixepoch') AS time, e.at, e.type,
       (SELECT name FROM players WHERE id = e.player) AS player, nullif(e.player, 0) AS player_id,
       (SELECT name FROM names WHERE kind = 'market' AND id = e.market) AS market,
       (SELECT name FROM names WHERE kind = 'item' AND id = e.item) AS item,
       (SELECT name FROM names WHERE kind = 'family' AND id = e.family) AS family,
       (SELECT name FROM names WHERE id = e.subject AND kind = CASE e.type
          WHEN 'mission' THEN 'mission' WHEN 'stats' THEN 'stat' WHEN 'import' THEN 'stat'
          WHEN 'population' THEN 'segment' WHEN 'join' THEN 'group' WHEN 'influence' THEN 'group'
          WHEN 'quota' THEN 'rule' WHEN 'reset_counters' THEN 'rule'
          WHEN 'account' THEN 'account' WHEN 'flow' THEN 'source' WHEN 'signal' THEN 'signal' END) AS subject,
       nullif(e.action, '') AS action, e.value, e.amount,
       (SELECT nullif(order_id, '') FROM refund_ids WHERE event = e.event) AS order_id,
       r.who, r.why,
       (SELECT name FROM names WHERE kind = 'vendor' AND id = e.vendor) AS vendor,
       (SELECT name FROM names WHERE kind = 'listing' AND id = e.listing) AS listing,
       coalesce((SELECT name FROM names WHERE kind = 'currency' AND id = e.currency),
                (SELECT currency FROM item_terms WHERE event <= e.event AND e.type IN ('refund', 'buy_back')
                   AND item = (SELECT name FROM names WHERE kind = 'item' AND id = e.item)
                 ORDER BY event DESC)) AS currency
FROM event_rows AS e LEFT JOIN event_rows AS r ON r.event = e.event AND r.part = 0;

-- The orders with ids, which checkpoints share. Each has those of one log from log_first to log_end.
ALTER TABLE checkpoints ADD COLUMN log INTEGER NOT NULL DEFAULT 0;
ALTER TABLE checkpoints ADD COLUMN log_first INTEGER NOT NULL DEFAULT 0;
ALTER TABLE checkpoints ADD COLUMN log_end INTEGER NOT NULL DEFAULT 0;
CREATE TABLE order_log (
  log INTEGER NOT NULL,  -- the checkpoint that began it
  starts INTEGER NOT NULL,
  ends INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (log, ends)
) STRICT;

-- For the lines that have a vendor or a base price of their own.
CREATE TABLE trade_listings (
  id INTEGER PRIMARY KEY,
  vendor INTEGER NOT NULL,
  listing INTEGER NOT NULL,
  currency INTEGER NOT NULL,  -- 0: the item's own
  base_price REAL,
  costs TEXT                  -- a JSON object, for people
) STRICT;

DROP VIEW trades;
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
       d.total_limit, nullif(d.order_id, '') AS order_id,
       (SELECT name FROM names WHERE kind = 'vendor' AND id = l.vendor) AS vendor,
       (SELECT name FROM names WHERE kind = 'listing' AND id = l.listing) AS listing,
       coalesce((SELECT name FROM names WHERE kind = 'currency' AND id = l.currency),
                (SELECT currency FROM item_terms WHERE event <= t.id >> 11
                   AND item = (SELECT name FROM names WHERE kind = 'item' AND id = t.item)
                 ORDER BY event DESC)) AS currency,
       l.base_price, l.costs
FROM trade_rows AS t LEFT JOIN trade_details AS d ON d.id = t.id LEFT JOIN trade_listings AS l ON l.id = t.id;

DROP VIEW refunds;
CREATE VIEW refunds AS
SELECT event, time, at, order_id, action AS side, player, player_id, item, market,
       CAST(value AS INTEGER) AS quantity, amount AS total, who, why, type, vendor, listing, currency
FROM other_events WHERE type IN ('refund', 'buy_back');

CREATE VIEW stock_changes AS
SELECT event, time, at, vendor, item, listing, CAST(value AS INTEGER) AS units, who, why
FROM other_events WHERE type = 'stock';

CREATE VIEW account_events AS
SELECT event, time, at, player, player_id, subject AS account FROM other_events WHERE type = 'account';

-- A candle's `side` now has the currency's id above its lowest bit.
DROP VIEW candles;
CREATE VIEW candles AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', c.hour * 3600, 'unixepoch') AS time, c.hour * 3600000 AS at,
       n.name AS item, nullif(t.family, '') AS family,
       coalesce((SELECT name FROM names WHERE kind = 'currency' AND id = c.side >> 1), t.currency) AS currency,
       (SELECT name FROM names WHERE kind = 'market' AND id = c.market) AS market,
       iif(c.side & 1, 'sell', 'buy') AS side,
       iif(c.trades, c.open, NULL) AS open, iif(c.trades, c.high, NULL) AS high,
       iif(c.trades, c.low, NULL) AS low, iif(c.trades, c.close, NULL) AS close,
       c.trades, c.units, c.gold, c.refunded_units, c.refunded_gold
FROM candle_rows AS c
LEFT JOIN names AS n ON n.kind = 'item' AND n.id = c.item
LEFT JOIN item_terms AS t ON t.item = n.name
  AND t.event = (SELECT max(event) FROM item_terms WHERE item = n.name AND event <= c.first_event);

-- Money by hour and source. Rules read it, so it is never pruned.
CREATE TABLE flow_rows (
  hour INTEGER NOT NULL,
  source INTEGER NOT NULL,  -- 0: the shops
  currency TEXT NOT NULL,
  faucets INTEGER NOT NULL,
  sinks INTEGER NOT NULL,
  reports INTEGER NOT NULL,
  PRIMARY KEY (hour, source, currency)
) STRICT, WITHOUT ROWID;

CREATE TABLE player_flow_rows (
  day INTEGER NOT NULL,  -- since 1970
  player INTEGER NOT NULL,
  currency TEXT NOT NULL,
  faucets REAL NOT NULL,
  sinks REAL NOT NULL,
  PRIMARY KEY (day, player, currency)
) STRICT, WITHOUT ROWID;

CREATE TABLE balance_rows (
  hour INTEGER NOT NULL,
  currency TEXT NOT NULL,
  supply REAL NOT NULL,
  players INTEGER NOT NULL,
  mean REAL NOT NULL,
  p10 REAL NOT NULL,
  median REAL NOT NULL,
  p90 REAL NOT NULL,
  p99 REAL NOT NULL,
  gini REAL NOT NULL,
  price_index REAL,
  PRIMARY KEY (hour, currency)
) STRICT, WITHOUT ROWID;

CREATE VIEW flows AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', f.hour * 3600, 'unixepoch') AS time, f.hour * 3600000 AS at,
       iif(f.source = 0, 'shops', (SELECT name FROM names WHERE kind = 'source' AND id = f.source)) AS source,
       f.currency, f.faucets, f.sinks, f.reports
FROM flow_rows AS f;

CREATE VIEW player_flows AS
SELECT date(f.day * 86400, 'unixepoch') AS day, (SELECT name FROM players WHERE id = f.player) AS player,
       f.player AS player_id, f.currency, f.faucets, f.sinks
FROM player_flow_rows AS f;

-- `gap` is what the wallets have gained since the row before, less the known flows.
CREATE VIEW balances AS
SELECT strftime('%Y-%m-%dT%H:%M:%fZ', b.hour * 3600, 'unixepoch') AS time, b.hour * 3600000 AS at, b.currency,
       b.supply,
       b.supply - p.supply - (SELECT total(faucets - sinks) FROM flow_rows
                              WHERE hour > p.hour AND hour <= b.hour AND currency = b.currency) AS gap,
       b.players, b.mean, b.p10, b.median, b.p90, b.p99, b.gini, b.price_index
FROM balance_rows AS b
LEFT JOIN balance_rows AS p ON p.currency = b.currency
  AND p.hour = (SELECT max(hour) FROM balance_rows WHERE hour < b.hour AND currency = b.currency);

-- For `forget`, since no chain leads to a seller's events.
CREATE INDEX event_rows_by_seller ON event_rows (subject, event) WHERE type = 'player_trade' AND subject <> 0;

CREATE VIEW player_trades AS
SELECT e.event, strftime('%Y-%m-%dT%H:%M:%fZ', e.at / 1000.0, 'unixepoch') AS time, e.at,
       (SELECT name FROM names WHERE kind = 'item' AND id = e.item) AS item,
       CAST(e.value AS INTEGER) AS quantity, e.amount AS total,
       (SELECT name FROM players WHERE id = e.player) AS buyer,
       (SELECT name FROM players WHERE id = e.subject) AS seller,
       nullif(e.player, 0) AS buyer_id, nullif(e.subject, 0) AS seller_id,
       (SELECT nullif(order_id, '') FROM refund_ids WHERE event = e.event) AS order_id
FROM event_rows AS e WHERE e.type = 'player_trade';

CREATE VIEW signal_changes AS
SELECT event, time, at, subject AS signal, market, value FROM other_events WHERE type = 'signal';

-- A name is held as its number, so that it follows a rename and `forget` need not look here.
CREATE TABLE alert_rows (
  id INTEGER PRIMARY KEY,
  at INTEGER NOT NULL,
  kind TEXT NOT NULL,
  name_kind TEXT NOT NULL,  -- 'player', a kind in `names`, or ''
  name_id INTEGER NOT NULL,
  topic TEXT NOT NULL,      -- the currency, file or node
  words TEXT NOT NULL       -- the message, after the name
) STRICT;
CREATE INDEX alert_rows_by_time ON alert_rows (at);

CREATE VIEW alerts AS
SELECT id, strftime('%Y-%m-%dT%H:%M:%fZ', at / 1000.0, 'unixepoch') AS time, at, kind,
       coalesce(name, nullif(topic, '')) AS subject, coalesce(name, '') || words AS message,
       iif(name_kind = 'player', name_id, NULL) AS player_id
FROM (SELECT a.*, iif(a.name_kind = 'player',
                      coalesce((SELECT name FROM players WHERE id = a.name_id), 'forgotten:' || a.name_id),
                      (SELECT name FROM names WHERE kind = a.name_kind AND id = a.name_id)) AS name
      FROM alert_rows AS a);
