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
          WHEN 'quota' THEN 'rule' WHEN 'reset_counters' THEN 'rule' END) AS subject,
       nullif(e.action, '') AS action, e.value, e.amount,
       (SELECT nullif(order_id, '') FROM refund_ids WHERE event = e.event) AS order_id,
       r.who, r.why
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
