Header:
  Type: ITEM_DB
  Version: 3

Body:
  - Id: 607
    Buy: 900
  - Id: 608
    Weight: 5
