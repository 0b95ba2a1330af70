/* Live NPC shop prices, for C99 and for any language that can call C. Start at ducat_open.
 *
 * - Any thread may call anything. "Buy" and "sell" are the player's view.
 * - A call returns DUCAT_OK, or a code whose message is in ducat_last_error(). A refusal changes nothing.
 * - Text is UTF-8 and ends with a NUL. Money is whole coins. Instants are Unix time in milliseconds.
 * - Every struct starts with `size`, which the caller sets to its sizeof, also where ducat fills in the rest.
 *   In an array, the first element's `size` holds for all. Zero is every other field's default, and later
 *   releases only append fields. There is no padding: flags are uint64_t, and a yes or no is int64_t.
 * - Where NULL text means "all" or "none", "" is refused.
 * - `terms` and `reason` may always be NULL; other pointers only where it says so.
 * - Nothing needs freeing. What ducat points to is valid until this thread calls the same function again, or
 *   ends.
 */
#ifndef DUCAT_DUCAT_H
#define DUCAT_DUCAT_H

#include <stddef.h>
#include <stdint.h>

#if defined(DUCAT_EXPORT)
#define DUCAT_C_API DUCAT_EXPORT
#elif defined(__GNUC__)
#define DUCAT_C_API __attribute__((visibility("default")))
#else
#define DUCAT_C_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef int32_t ducat_code;
enum {
  DUCAT_OK = 0,
  DUCAT_UNKNOWN_MARKET = 1,
  DUCAT_ID_CONFLICT = 2,  /* the order id was accepted before with other contents */
  DUCAT_BAD_MODIFIER = 3, /* outside `modifier_range` */
  DUCAT_UNKNOWN_ITEM = 4,
  DUCAT_NOT_TRADED = 5, /* the shop does not sell, or does not buy, that item there */
  DUCAT_BAD_QUANTITY = 6,
  DUCAT_MIXED_CURRENCY = 7,
  DUCAT_LIMIT_REACHED = 8,  /* a `limit` or `stock` rule, or a listing's stock */
  DUCAT_TOO_MANY = 9,       /* a flat line past `flat_slippage`, or more than an offer holds */
  DUCAT_TOO_LARGE = 10,     /* the total is over `max_total` */
  DUCAT_PRICE_CHANGED = 11, /* the total is worse than the order's limit, or an offer gave way */
  DUCAT_UNKNOWN_ORDER = 12,
  DUCAT_FROZEN = 13,
  DUCAT_OFFER_EXPIRED = 14,
  DUCAT_UNAVAILABLE = 15, /* events cannot be stored, or offers held, right now; try again later */
  DUCAT_BAD_ARGUMENT = 16,
  DUCAT_BAD_HANDLE = 17, /* empty, of another kind or economy, or of a forgotten player */
  DUCAT_BAD_CONFIG = 18,
  DUCAT_BAD_DATABASE = 19,
  DUCAT_DATABASE_IN_USE = 20,
  DUCAT_IO_ERROR = 21,
  DUCAT_PERMISSION_DENIED = 22,
  DUCAT_CLOSED = 23,
  DUCAT_TIMED_OUT = 24, /* the outcome is not known yet: it may still happen */
  DUCAT_MALFORMED = 25,
  DUCAT_INTERNAL = 26, /* out of memory, or a bug in ducat */
  DUCAT_UNKNOWN_VENDOR = 27,
  DUCAT_CANNOT_AFFORD = 28 /* the total is within the order's limit, but over its wallet */
};

/* The message of this thread's latest failure, cut to 4,095 bytes. It may quote players' text. */
DUCAT_C_API const char* ducat_last_error(void);
/* Such as "price_changed". The text is static. */
DUCAT_C_API const char* ducat_code_name(ducat_code code);
/* Such as "0.2.0". The text is static. */
DUCAT_C_API const char* ducat_version(void);

/* ---- Handles: passed by value, checked on every call, and empty when zero. Store names, not bits. ---- */

/* clang-format off */
typedef struct ducat_economy { uint64_t bits; } ducat_economy;
typedef struct ducat_item    { uint64_t bits; } ducat_item;
typedef struct ducat_player  { uint64_t bits; } ducat_player; /* empty: a stranger, for quotes */
typedef struct ducat_market  { uint64_t bits; } ducat_market; /* empty: the first in the file */
typedef struct ducat_stat    { uint64_t bits; } ducat_stat;
typedef struct ducat_mission { uint64_t bits; } ducat_mission;
typedef struct ducat_group   { uint64_t bits; } ducat_group;  /* empty: no group */
typedef struct ducat_offer   { uint64_t bits; } ducat_offer;
typedef struct ducat_vendor  { uint64_t bits; } ducat_vendor;  /* empty: the market itself */
typedef struct ducat_listing { uint64_t bits; } ducat_listing; /* a listing's name; empty: none */
typedef struct ducat_flow_source { uint64_t bits; } ducat_flow_source; /* such as quests or mail fees */
/* clang-format on */

/* ---- Opening and closing ---- */

enum { DUCAT_LOG_DEBUG = 1, DUCAT_LOG_INFO, DUCAT_LOG_WARNING, DUCAT_LOG_ERROR, DUCAT_LOG_OFF };

enum {
  DUCAT_MANUAL_TICKS = 1,    /* the host moves the clock, by ducat_tick or ducat_tick_to */
  DUCAT_NO_ADMIN_CHANNEL = 2 /* the `ducat` command may not steer this economy while it runs */
};

typedef struct ducat_alert {
  size_t size;
  const char* kind; /* such as "payout_spike" */
  int64_t at_ms;
  const char* subject; /* the item or the currency, or "" */
  const char* message;
} ducat_alert;

/* One economy across several processes, on NATS JetStream. Only `servers` must be set. */
typedef struct ducat_cluster_options {
  size_t size;
  const char* servers; /* URLs between commas */
  const char* realm;   /* default: "main" */
  const char* node;    /* default: the host's name and the database's */
  const char* credentials_file;
  const char* ca_file;
  const char* certificate_file;
  const char* key_file;
  int64_t replicas;         /* default: 3 */
  int64_t timeout_ms;       /* default: 5000 */
  int64_t join_timeout_ms;  /* default: 30000 */
  int64_t node_timeout_ms;  /* default: 30000 */
  int64_t hash_interval_ms; /* default: 600000 */
  int64_t snapshot_bytes;   /* default: 64 MiB */
} ducat_cluster_options;

/* Rows of items or listings, with the columns and checks of their CSV files: either `csv` or the rest. Errors
 * count the header as line 1. */
typedef struct ducat_sheet {
  size_t size;
  const char* csv;
  const char* const* columns;
  size_t column_count;
  const char* const* cells; /* row after row, each as a CSV file would have it; NULL is an empty cell */
  const double* numbers;    /* NULL, or laid out as `cells`: it fills their NULLs, except where it is NaN */
  size_t row_count;
} ducat_sheet;

/* An economy that the host supplies in code. Any part may be NULL. */
typedef struct ducat_source {
  size_t size;
  const char* file;            /* TOML. With `text`, only the name in messages and the base of paths. */
  const char* text;            /* TOML */
  const ducat_sheet* items;    /* in place of `catalog` */
  const ducat_sheet* listings; /* in place of `listings` */
} ducat_source;

/* Callbacks run on ducat's threads or inside a tick, an open or a close, and
 * two may run at once. What they are given lasts until they return. They may call anything but ducat_close, a
 * tick or a wait for the disk. */
typedef struct ducat_options {
  size_t size;
  const char* economy_file;  /* NULL: the database's own copy */
  const char* database_file; /* created if missing; NULL: nothing is stored */
  const char* sqlite_vfs;
  uint64_t flags;               /* DUCAT_MANUAL_TICKS, DUCAT_NO_ADMIN_CHANNEL */
  int64_t log_level;            /* default: DUCAT_LOG_WARNING */
  int64_t tick_interval_ms;     /* default: 50 */
  int64_t stall_timeout_ms;     /* default: 2000 */
  int64_t queue_limit;          /* rows that may wait for the disk; default: 16384 */
  void* user;                   /* given to each callback */
  int64_t (*clock)(void* user); /* default: the system's */
  void (*on_log)(void* user, int64_t level, const char* line); /* default: standard error */
  void (*on_alert)(void* user, const ducat_alert* alert);
  void (*on_durable)(void* user, int64_t event); /* all events up to this one are on disk */
  const ducat_cluster_options* cluster;          /* NULL: none */
  const ducat_source* source;                    /* text in place of `economy_file`, or rows beside it */
} ducat_options;

/* At most 4,096 economies are open at once. */
DUCAT_C_API ducat_code ducat_open(const ducat_options* options, ducat_economy* economy);
/* Stores all that was accepted, waits for calls in flight and frees the economy, even when storing fails.
 * From then on its handle gets DUCAT_CLOSED. */
DUCAT_C_API ducat_code ducat_close(ducat_economy economy);

/* ---- Names. These take the writer's lock, so keep the handle. 42 and "42" are the same. ---- */

DUCAT_C_API ducat_code ducat_find_item(ducat_economy economy, const char* name, ducat_item* item);
DUCAT_C_API ducat_code ducat_find_item_id(ducat_economy economy, uint64_t id, ducat_item* item);
DUCAT_C_API ducat_code ducat_find_player(ducat_economy economy, const char* name, ducat_player* player);
DUCAT_C_API ducat_code ducat_find_player_id(ducat_economy economy, uint64_t id, ducat_player* player);
DUCAT_C_API ducat_code ducat_find_market(ducat_economy economy, const char* name, ducat_market* market);
DUCAT_C_API ducat_code ducat_find_vendor(ducat_economy economy, const char* name, ducat_vendor* vendor);
DUCAT_C_API ducat_code ducat_find_vendor_id(ducat_economy economy, uint64_t id, ducat_vendor* vendor);
DUCAT_C_API ducat_code ducat_find_listing(ducat_economy economy, const char* name, ducat_listing* listing);
DUCAT_C_API ducat_code ducat_find_stat(ducat_economy economy, const char* name, ducat_stat* stat);
DUCAT_C_API ducat_code ducat_find_mission(ducat_economy economy, const char* name, ducat_mission* mission);
DUCAT_C_API ducat_code ducat_find_group(ducat_economy economy, const char* name, ducat_group* group);
DUCAT_C_API ducat_code ducat_find_flow_source(ducat_economy economy, const char* name,
                                              ducat_flow_source* source);
/* The items of a family or, with NULL, all, in the file's order. */
DUCAT_C_API ducat_code ducat_items(ducat_economy economy, const char* family, const ducat_item** items,
                                   size_t* count);
DUCAT_C_API ducat_code ducat_markets(ducat_economy economy, const ducat_market** markets, size_t* count);
DUCAT_C_API ducat_code ducat_vendors(ducat_economy economy, const ducat_vendor** vendors, size_t* count);
DUCAT_C_API ducat_code ducat_item_name(ducat_economy economy, ducat_item item, const char** name);
DUCAT_C_API ducat_code ducat_market_name(ducat_economy economy, ducat_market market, const char** name);
DUCAT_C_API ducat_code ducat_vendor_name(ducat_economy economy, ducat_vendor vendor, const char** name);
DUCAT_C_API ducat_code ducat_listing_name(ducat_economy economy, ducat_listing listing, const char** name);

/* ---- Prices. A quote equals the trade that follows it, unless something else happens in between. ---- */

typedef int32_t ducat_side;
enum { DUCAT_BUY = 0, DUCAT_SELL = 1 };

/* Zero is a real wallet, price or quality, so a flag says that such a field is given. Without its flag, a
 * field is refused unless it is 0, or 1 for a multiplier. */
enum {
  DUCAT_FLAT = 1,  /* every unit costs what the first does */
  DUCAT_BOUND = 2, /* buys only: the goods can never be sold back, so the resale guard is skipped */
  DUCAT_HAS_MODIFIER = 4,
  DUCAT_HAS_QUALITY = 8,
  DUCAT_HAS_LIMIT = 16,
  DUCAT_HAS_PAID = 32,
  DUCAT_HAS_BASE_PRICE = 64,
  DUCAT_HAS_WALLET = 128
};

/* The optional parts of an order. */
typedef struct ducat_terms {
  size_t size;
  ducat_market market;
  double modifier;       /* who is trading: reputation, a haggling skill */
  double quality;        /* what is traded: wear. In a cart, it multiplies each line's own. */
  int64_t limit;         /* the most to pay or the least to get */
  int64_t paid;          /* the host has already traded at this total */
  const char* id;        /* makes a retry harmless and a refund possible, or NULL */
  uint64_t flags;        /* any of those above */
  ducat_vendor vendor;   /* it stands in its own market, so `market` can stay empty */
  ducat_listing listing; /* this and `base_price` are for the lines that have none of their own */
  double base_price;
  int64_t wallet; /* buys only: a greater total is DUCAT_CANNOT_AFFORD */
} ducat_terms;

/* One line of a cart. */
typedef struct ducat_line {
  size_t size;
  ducat_item item;
  int64_t quantity;
  double quality;
  uint64_t flags; /* DUCAT_HAS_QUALITY, DUCAT_HAS_BASE_PRICE, DUCAT_HAS_LIMIT */
  ducat_listing listing;
  double base_price; /* in place of the listed one, for generated loot or a repair */
  int64_t limit;     /* of this line alone, for a cart of several currencies */
} ducat_line;

/* For languages without C's initialisers: these clear a struct of the caller's `size`, and fill it in. */
DUCAT_C_API ducat_code ducat_default_terms(ducat_terms* terms, size_t size);
DUCAT_C_API ducat_code ducat_make_line(ducat_line* line, size_t size, ducat_item item, int64_t quantity);

/* A row of a shop list. The caller sets `item`. A total counts only where its code is DUCAT_OK. */
typedef struct ducat_item_prices {
  size_t size;
  ducat_item item;
  int64_t buy;
  int64_t sell;
  ducat_code buy_code;
  ducat_code sell_code;
  int64_t changed; /* 1 if the four fields above differ from what the row held before the call */
} ducat_item_prices;

/* So much of a currency or an item. */
typedef struct ducat_amount {
  size_t size;
  const char* name;
  int64_t amount;
} ducat_amount;

/* All that changes hands for an order's goods. */
typedef struct ducat_bill {
  size_t size;
  const int64_t* lines; /* each line's total, in its own currency */
  size_t line_count;
  const ducat_amount* const* totals; /* by currency, the first line's first */
  size_t total_count;
  const ducat_amount* const* costs; /* what the listings' `cost` asks besides */
  size_t cost_count;
} ducat_bill;

/* One side of a ware. It is part of that struct, so it has no size and never grows. */
typedef struct ducat_ware_side {
  int64_t price; /* of a bundle to buy or a unit to sell; also with DUCAT_FROZEN and DUCAT_LIMIT_REACHED */
  double base_price;
  const char* currency; /* lasts until ducat_close */
  int64_t limited;      /* 0: any number of units, and `left` is 0 */
  int64_t left;         /* the units that stock and limits allow this player */
  int64_t more_at_ms;   /* when that next rises, or 0 */
  double change;   /* what the rules have done to a stranger's price in the last day: 0.1 is up a tenth */
  ducat_code code; /* DUCAT_OK, or why it cannot be traded */
  int32_t reserved;
} ducat_ware_side;

/* A row of a vendor's window. */
typedef struct ducat_ware {
  size_t size;
  ducat_item item;
  ducat_listing listing;
  ducat_ware_side buy;
  ducat_ware_side sell;
  int64_t bundle;
  const void* costs; /* for ducat_ware_cost */
  size_t cost_count;
  int64_t reserved[4]; /* room for ducat to work in */
} ducat_ware;

/* One entry of a listing's `cost`, for each bundle. */
typedef struct ducat_cost {
  size_t size;
  const char* name; /* lasts until ducat_close */
  int64_t amount;
  int64_t is_item; /* 0: a currency */
} ducat_cost;

/* What one rule does to a price. */
typedef struct ducat_rule_effect {
  size_t size;
  const char* rule;
  const char* type;   /* as in the economy file, such as "demand" */
  const char* reason; /* in plain English */
  double signal;      /* what it measured, or NaN */
  double multiplier;
  double addition;
  int64_t acts;     /* 0 outside its dates or its `for_segment` */
  int64_t at_bound; /* it rests on its own `min` or `max` */
} ducat_rule_effect;

/* One unit's price, step by step. */
typedef struct ducat_explanation {
  size_t size;
  const char* item;
  const char* market;
  const char* currency;
  double base;
  const ducat_rule_effect* const* rules;
  size_t rule_count;
  double after_rules;
  const char* bound; /* "none", "min_price" or "max_price" */
  double after_bounds;
  double modifier;
  const char* guard;   /* "none", "resale_window", "par" or "pin" */
  int64_t guard_event; /* with "resale_window": the trade that left the lot */
  double after_guard;
  double quality;
  int64_t total;
  ducat_side side;
  ducat_code refusal; /* why an order for this unit would be refused, if it would */
  double guard_units; /* with "resale_window": what the lot has left, in units of quality 1 */
  const char* vendor; /* or "" */
  int64_t bundle;     /* `total` and `costs` are for this many units */
  const ducat_amount* const* costs;
  size_t cost_count;
} ducat_explanation;

/* Takes no lock, allocates nothing and waits for neither the disk nor a tick. */
DUCAT_C_API ducat_code ducat_quote(ducat_economy economy, ducat_side side, ducat_player player,
                                   ducat_item item, int64_t quantity, const ducat_terms* terms,
                                   int64_t* total);
/* Each line sees the ones before it. Takes the writer's lock. */
DUCAT_C_API ducat_code ducat_quote_cart(ducat_economy economy, ducat_side side, ducat_player player,
                                        const ducat_line* cart, size_t count, const ducat_terms* terms,
                                        int64_t* total);
/* The same, with each line's total, the totals by currency and the costs. */
DUCAT_C_API ducat_code ducat_quote_bill(ducat_economy economy, ducat_side side, ducat_player player,
                                        const ducat_line* cart, size_t count, const ducat_terms* terms,
                                        ducat_bill* bill);
/* A vendor's window, without a lock or an allocation: its listings that are open to this player, and then
 * what else it sells. `count` is how many there are, and as many as fit are filled in. Of the rows past
 * those, only the first row's `size` is kept. With no capacity, `list` may be NULL. */
DUCAT_C_API ducat_code ducat_wares(ducat_economy economy, ducat_player player, ducat_vendor vendor,
                                   ducat_ware* list, size_t capacity, const ducat_terms* terms,
                                   size_t* count);
/* One of the `cost_count` costs of a ware of this economy, also without a lock or an allocation. */
DUCAT_C_API ducat_code ducat_ware_cost(ducat_economy economy, const ducat_ware* ware, size_t index,
                                       ducat_cost* cost);
/* Prices one unit of each row on both sides, without a lock or an allocation. To follow prices, pass the same
 * list again and look at `changed`. */
DUCAT_C_API ducat_code ducat_prices(ducat_economy economy, ducat_player player, ducat_item_prices* list,
                                    size_t count, const ducat_terms* terms);
DUCAT_C_API ducat_code ducat_explain(ducat_economy economy, ducat_side side, ducat_player player,
                                     ducat_item item, const ducat_terms* terms,
                                     ducat_explanation* explanation);

/* ---- Trades. Each happens whole or not at all. The host moves the money and the goods. ---- */

/* An accepted trade, refund or buy-back. It is safe from a crash once `event` is durable. */
typedef struct ducat_receipt {
  size_t size;
  int64_t total; /* in the first line's currency */
  int64_t event;
  int64_t duplicate;      /* 1 for a retry: this is the first result again, and nothing moved */
  const ducat_bill* bill; /* NULL only if memory ran out after the trade, which stands */
} ducat_receipt;

/* A row of an offer. The caller sets `item`. */
typedef struct ducat_offer_line {
  size_t size;
  ducat_item item;
  int64_t price;      /* of each unit, or of each bundle */
  int64_t quantity;   /* the most that this price holds for */
  int64_t expires_ms; /* the same in every row */
  ducat_code code;    /* DUCAT_OK, or why the item is not on offer */
  int32_t reserved;
  ducat_listing listing;
  int64_t bundle;
} ducat_offer_line;

enum { DUCAT_UNSENT = 0, DUCAT_UNSETTLED = 1, DUCAT_DELIVERED = 2 };

/* A host's record of one buy. A repeated packet must find the same one. While it is DUCAT_UNSETTLED or has
 * units to refund, save it with the character, and repeat the call later. */
typedef struct ducat_purchase {
  size_t size;
  const char* id;
  ducat_item item;
  int64_t quantity;
  int64_t shown_total; /* the most to pay */
  int64_t stage;       /* ducat keeps this and `to_refund`, which start at 0 */
  int64_t to_refund;
} ducat_purchase;

/* What the host is to do now. Nothing, if it has been told before. */
typedef struct ducat_delivery {
  size_t size;
  int64_t units;                    /* to hand over */
  const ducat_amount* const* costs; /* to take; a negative one is to be given back */
  size_t cost_count;
  int64_t event;
} ducat_delivery;

/* Journaled with a change. Either text may be NULL. */
typedef struct ducat_reason {
  size_t size;
  const char* who;
  const char* why;
} ducat_reason;

DUCAT_C_API ducat_code ducat_buy(ducat_economy economy, ducat_player player, ducat_item item,
                                 int64_t quantity, const ducat_terms* terms, ducat_receipt* receipt);
DUCAT_C_API ducat_code ducat_sell(ducat_economy economy, ducat_player player, ducat_item item,
                                  int64_t quantity, const ducat_terms* terms, ducat_receipt* receipt);
DUCAT_C_API ducat_code ducat_buy_cart(ducat_economy economy, ducat_player player, const ducat_line* cart,
                                      size_t count, const ducat_terms* terms, ducat_receipt* receipt);
DUCAT_C_API ducat_code ducat_sell_cart(ducat_economy economy, ducat_player player, const ducat_line* cart,
                                       size_t count, const ducat_terms* terms, ducat_receipt* receipt);
/* Buys out of `wallet`, and refunds the units that are past `room`. It sets the shown total aside while the
 * outcome is unknown, so even a failure may change `purchase` and `wallet`. It is safe to repeat, with the
 * same terms. Their id and limit give way to the purchase's. */
DUCAT_C_API ducat_code ducat_make_purchase(ducat_economy economy, ducat_player player,
                                           ducat_purchase* purchase, const ducat_terms* terms,
                                           int64_t* wallet, int64_t room, ducat_delivery* delivery);
/* Holds flat prices for `offer_lifetime`. It replaces this player's last offer on that side, at that market
 * or vendor. Of the terms, it takes `market`, `vendor`, `listing`, `modifier` and DUCAT_BOUND. */
DUCAT_C_API ducat_code ducat_make_offer(ducat_economy economy, ducat_side side, ducat_player player,
                                        ducat_offer_line* lines, size_t count, const ducat_terms* terms,
                                        ducat_offer* offer);
/* The same for all of a vendor's wares on that side. */
DUCAT_C_API ducat_code ducat_offer_wares(ducat_economy economy, ducat_side side, ducat_player player,
                                         ducat_vendor vendor, const ducat_terms* terms, ducat_offer* offer,
                                         const ducat_offer_line* const** lines, size_t* count);
/* Trades some of what an offer holds. Of the terms, it takes `quality`, `listing`, `limit`, `wallet` and
 * `id`. */
DUCAT_C_API ducat_code ducat_take(ducat_economy economy, ducat_offer offer, const ducat_line* cart,
                                  size_t count, const ducat_terms* terms, ducat_receipt* receipt);
/* For ducat_refund and ducat_buy_back: the whole order. */
#define DUCAT_ALL_UNITS INT64_MIN
/* Undoes the last `units` of the order with this id. For failed deliveries and
 * operators: a refund that players can trigger makes moving prices free. */
DUCAT_C_API ducat_code ducat_refund(ducat_economy economy, const char* id, int64_t units,
                                    const ducat_reason* reason, ducat_receipt* receipt);
/* Returns the last `units` of the sale with this id, for what they fetched. Players may do it at will.
 * `wallet` may be NULL. */
DUCAT_C_API ducat_code ducat_buy_back(ducat_economy economy, const char* id, int64_t units,
                                      const int64_t* wallet, ducat_receipt* receipt);
/* Of a listing that has a `stock`, and up to that. */
DUCAT_C_API ducat_code ducat_set_stock(ducat_economy economy, ducat_vendor vendor, ducat_item item,
                                       int64_t units, ducat_listing listing);
/* The receipt of the accepted order with this id, or DUCAT_UNKNOWN_ORDER. On the node that sent the order, it
 * settles a DUCAT_TIMED_OUT. */
DUCAT_C_API ducat_code ducat_find_receipt(ducat_economy economy, const char* id, ducat_receipt* receipt);

/* Hears what became of an order: a receipt, or else NULL and a message. Both last only for the call. */
typedef void (*ducat_on_receipt)(void* user, ducat_code code, const ducat_receipt* receipt,
                                 const char* message);
/* Trades without waiting for a cluster. If these return DUCAT_OK, `done` is called exactly once, on ducat's
 * thread or inside ducat_close. */
DUCAT_C_API ducat_code ducat_buy_async(ducat_economy economy, ducat_player player, const ducat_line* cart,
                                       size_t count, const ducat_terms* terms, ducat_on_receipt done,
                                       void* user);
DUCAT_C_API ducat_code ducat_sell_async(ducat_economy economy, ducat_player player, const ducat_line* cart,
                                        size_t count, const ducat_terms* terms, ducat_on_receipt done,
                                        void* user);
DUCAT_C_API ducat_code ducat_take_async(ducat_economy economy, ducat_offer offer, const ducat_line* cart,
                                        size_t count, const ducat_terms* terms, ducat_on_receipt done,
                                        void* user);

/* ---- What players do ---- */

typedef struct ducat_stat_change {
  size_t size;
  ducat_stat stat;
  double value;
  int64_t add; /* 1: add the value instead of setting it */
} ducat_stat_change;

/* A player from before ducat. */
typedef struct ducat_imported_player {
  size_t size;
  const char* name;
  int64_t last_seen_ms; /* 0: never */
  const char* const* stats;
  const double* stat_values;
  size_t stat_count;
  const char* const* missions;
  const int64_t* completions;
  size_t mission_count;
} ducat_imported_player;

DUCAT_C_API ducat_code ducat_login(ducat_economy economy, ducat_player player);
DUCAT_C_API ducat_code ducat_logout(ducat_economy economy, ducat_player player);
/* Drops the player, their stats, their counters and their name in the database. The handle goes stale. */
DUCAT_C_API ducat_code ducat_forget(ducat_economy economy, ducat_player player);
/* Ties characters together for `per_account` rules and buy-backs. The account's name is kept for ever. */
DUCAT_C_API ducat_code ducat_set_account(ducat_economy economy, ducat_player player, const char* account);
/* The handle, the state and the history stay. A name that another known player has is refused. */
DUCAT_C_API ducat_code ducat_rename(ducat_economy economy, ducat_player player, const char* name);
DUCAT_C_API ducat_code ducat_complete(ducat_economy economy, ducat_player player, ducat_mission mission);
DUCAT_C_API ducat_code ducat_set_stat(ducat_economy economy, ducat_player player, ducat_stat stat,
                                      double value);
DUCAT_C_API ducat_code ducat_add_stat(ducat_economy economy, ducat_player player, ducat_stat stat,
                                      double amount);
/* Several changes as one event, in order. */
DUCAT_C_API ducat_code ducat_change_stats(ducat_economy economy, ducat_player player,
                                          const ducat_stat_change* changes, size_t count);
/* The count of a segment with `reported = true`. */
DUCAT_C_API ducat_code ducat_report_population(ducat_economy economy, const char* segment, int64_t count);
DUCAT_C_API ducat_code ducat_join(ducat_economy economy, ducat_player player, ducat_group group);
DUCAT_C_API ducat_code ducat_add_influence(ducat_economy economy, ducat_group group, double points,
                                           ducat_market market);
/* Checks all, then records one event a player. Importing a player again changes nothing. */
DUCAT_C_API ducat_code ducat_import_players(ducat_economy economy, const ducat_imported_player* players,
                                            size_t count);

/* The four that add, with an `id` that makes a retry harmless, or NULL. */
DUCAT_C_API ducat_code ducat_complete_once(ducat_economy economy, ducat_player player, ducat_mission mission,
                                           const char* id);
DUCAT_C_API ducat_code ducat_add_stat_once(ducat_economy economy, ducat_player player, ducat_stat stat,
                                           double amount, const char* id);
DUCAT_C_API ducat_code ducat_change_stats_once(ducat_economy economy, ducat_player player,
                                               const ducat_stat_change* changes, size_t count,
                                               const char* id);
DUCAT_C_API ducat_code ducat_add_influence_once(ducat_economy economy, ducat_group group, double points,
                                                ducat_market market, const char* id);

/* ---- The rest of the game's money ---- */

/* Money outside the shops. */
typedef struct ducat_flow {
  size_t size;
  ducat_flow_source source;
  int64_t amount;       /* what comes to players; negative for what leaves them */
  ducat_player player;  /* if there is one */
  const char* currency; /* NULL: the economy's */
  const char* id;       /* makes a retry harmless, but costs a row of the journal; or NULL */
} ducat_flow;

/* Name both players where you can: that is what keeps a few of them from moving the price. */
typedef struct ducat_player_trade {
  size_t size;
  ducat_item item;
  int64_t quantity;
  int64_t total;
  ducat_player buyer;
  ducat_player seller;
  const char* id; /* makes a retry harmless, or NULL */
} ducat_player_trade;

/* As of the end of its latest period. */
typedef struct ducat_governor_status {
  size_t size;
  const char* rule;
  const char* state; /* "no_data", "steering", "at_bound" or "needs_sinks" */
  int64_t watching;  /* 1: the next two are what it would have done */
  double multiplier;
  double step;        /* 0.05 is up by 5% */
  double measure;     /* or NaN */
  double target;      /* or NaN */
  const char* reason; /* in plain English */
} ducat_governor_status;

/* As cheap as a trade. It is added to its hour's sum, and is on disk after the next ducat_flush. */
DUCAT_C_API ducat_code ducat_report_flow(ducat_economy economy, const ducat_flow* flow);
DUCAT_C_API ducat_code ducat_report_trade(ducat_economy economy, const ducat_player_trade* trade);
/* A named number that rules can follow. An empty market is the world, which holds for markets without their
 * own. */
DUCAT_C_API ducat_code ducat_set_signal(ducat_economy economy, const char* name, double value,
                                        ducat_market market);
/* What the item goes for between players. NaN until enough of them have traded it. */
DUCAT_C_API ducat_code ducat_player_price(ducat_economy economy, ducat_item item, double* price);
DUCAT_C_API ducat_code ducat_governors(ducat_economy economy, const ducat_governor_status* const** governors,
                                       size_t* count);

/* ---- Time and durability ---- */

/* With DUCAT_MANUAL_TICKS: move the economy's clock to the options' clock, or to an instant. No disk work. */
DUCAT_C_API ducat_code ducat_tick(ducat_economy economy);
DUCAT_C_API ducat_code ducat_tick_to(ducat_economy economy, int64_t now_ms);
DUCAT_C_API ducat_code ducat_now(ducat_economy economy, int64_t* now_ms);
/* Returns when every event accepted so far is on disk. */
DUCAT_C_API ducat_code ducat_flush(ducat_economy economy);
DUCAT_C_API ducat_code ducat_wait_durable(ducat_economy economy, int64_t event, int64_t timeout_ms);
/* The latest event that is on disk. All before it are too. */
DUCAT_C_API ducat_code ducat_durable_event(ducat_economy economy, int64_t* event);

/* ---- Operating it. The `ducat` command does the same from outside. ---- */

/* An item, a family or, with both NULL, everything; in one market or, with NULL, in all. */
typedef struct ducat_target {
  size_t size;
  const char* item;
  const char* family;
  const char* market;
} ducat_target;

typedef struct ducat_price_change {
  size_t size;
  const char* item;
  const char* market;
  int64_t before;
  int64_t after;
  ducat_code before_code;
  ducat_code after_code;
  ducat_side side;
  int32_t reserved;
  const char* vendor;  /* "": the market itself */
  const char* listing; /* or "" */
} ducat_price_change;

/* What a changed economy file does. */
typedef struct ducat_config_change {
  size_t size;
  const char* const* differences; /* one line each, for people */
  size_t difference_count;
  const ducat_price_change* const* prices; /* a stranger's unit prices that move */
  size_t price_count;
} ducat_config_change;

/* A member of a cluster, by its latest message. */
typedef struct ducat_node_status {
  size_t size;
  const char* name;
  int64_t lag;        /* messages that it had yet to apply */
  int64_t silence_ms; /* since that message */
  int64_t online;     /* players who logged in through it */
  int64_t agrees;     /* 1: its hash is this node's */
} ducat_node_status;

typedef struct ducat_cluster_status {
  size_t size;
  const char* realm;
  const char* node;
  int64_t position;     /* the latest message applied */
  int64_t staleness_ms; /* quotes reflect all that happened anywhere up to this long ago */
  const char* hash;     /* of the whole state, as it was at `hash_position` */
  int64_t hash_position;
  const ducat_node_status* const* nodes; /* the longest-standing first */
  size_t node_count;
} ducat_cluster_status;

typedef struct ducat_status {
  size_t size;
  int64_t now_ms;
  int64_t last_event;
  int64_t durable_event;
  int64_t players; /* known */
  int64_t online;
  int64_t player_counters;
  int64_t checkpoints;                 /* finished since open */
  int64_t queue_depth;                 /* rows that wait for the disk */
  int64_t commit_lag_ms;               /* how long the oldest of them has waited */
  int64_t held_leap_ms;                /* how far the clock is held back until ducat_confirm_leap */
  int64_t available;                   /* 0: trades are refused as DUCAT_UNAVAILABLE */
  const char* problem;                 /* why, in that case */
  const ducat_cluster_status* cluster; /* NULL outside a cluster */
  int64_t clock_behind_ms;             /* how far the host's clock is behind the economy's */
} ducat_status;

/* Switches to a changed economy file, or rejects it whole. `change` may be NULL. */
DUCAT_C_API ducat_code ducat_apply(ducat_economy economy, const char* economy_file,
                                   const ducat_reason* reason, ducat_config_change* change);
/* What ducat_apply would do. */
DUCAT_C_API ducat_code ducat_preview(ducat_economy economy, const char* economy_file,
                                     ducat_config_change* change);
/* The same two, from text or rows. */
DUCAT_C_API ducat_code ducat_apply_source(ducat_economy economy, const ducat_source* source,
                                          const ducat_reason* reason, ducat_config_change* change);
DUCAT_C_API ducat_code ducat_preview_source(ducat_economy economy, const ducat_source* source,
                                            ducat_config_change* change);
DUCAT_C_API ducat_code ducat_set_quota(ducat_economy economy, const char* rule, double quota,
                                       const ducat_reason* reason);
/* Exact unit prices; either may be NULL. With neither, both sides are held where they are now. */
DUCAT_C_API ducat_code ducat_pin(ducat_economy economy, const ducat_target* target, const double* buy,
                                 const double* sell, const ducat_reason* reason);
DUCAT_C_API ducat_code ducat_unpin(ducat_economy economy, const ducat_target* target,
                                   const ducat_reason* reason);
DUCAT_C_API ducat_code ducat_freeze(ducat_economy economy, const ducat_target* target,
                                    const ducat_reason* reason);
DUCAT_C_API ducat_code ducat_thaw(ducat_economy economy, const ducat_target* target,
                                  const ducat_reason* reason);
/* Starts the target's counters afresh: of one rule (NULL: all) and of one player (empty: everyone). */
DUCAT_C_API ducat_code ducat_reset_counters(ducat_economy economy, const ducat_target* target,
                                            const char* rule, ducat_player player,
                                            const ducat_reason* reason);
/* Clears the resale guard's lots. */
DUCAT_C_API ducat_code ducat_reset_marks(ducat_economy economy, const ducat_target* target,
                                         const ducat_reason* reason);
/* Lets the clock make the leap that it is held back from. */
DUCAT_C_API ducat_code ducat_confirm_leap(ducat_economy economy, const ducat_reason* reason);
DUCAT_C_API ducat_code ducat_get_status(ducat_economy economy, ducat_status* status);
/* In Prometheus text format. */
DUCAT_C_API ducat_code ducat_metrics(ducat_economy economy, const char** text);

#ifdef __cplusplus
}
#endif

#endif
