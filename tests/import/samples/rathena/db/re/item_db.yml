Header:
  Type: ITEM_DB
  Version: 3

Body:
  - Id: 601
    AegisName: Plum_Tonic
    Name: Plum Tonic
    Type: Healing
    Buy: 55    # odd, so that its half is rounded
    Script: |
      itemheal rand(40,60),0;
  - Id: 602
    AegisName: Moth_Wing
    Name: Moth Wing
    Sell: 21
  - Id: 603
    AegisName: Tin_Sword
    Name: Tin Sword
    Type: Weapon
    Buy: 1000
    Sell: 604
  - Id: 604
    AegisName: Gilt_Cup
    Name: Gilt Cup
    Buy: 1000
    Sell: 605
  - Id: 605
    AegisName: Ferry_Token
    Name: Ferry Token
    Buy: 20
    Trade:
      NoSell: true
  - Id: 606
    AegisName: Pebble
    Name: Pebble
  - Id: 607
    AegisName: Miller's_Hat
    Name: Miller's Hat
    Type: Armor
    Buy: 400
  - Id: 608
    AegisName: Reed
    Name: Reed
    Buy: 80
