Header:
  Type: BARTER_DB
  Version: 1

Body:
  - Name: Tinker
    Items:
      - Index: 0
        Item: Tin_Sword
        Zeny: 100
        RequiredItems:
          - Index: 0
            Item: moth_wing
            Amount: 5
          - Index: 1
            Item: Miller's_Hat
      - Index: 1
        Item: Tin_Sword
        Stock: 2
        RequiredItems:
          - Index: 0
            Item: Gilt_Cup
  - Name: Tinker
    Items:
      - Index: 0
        Zeny: 250
