Header:
  Type: ITEM_DB
  Version: 3

Body:
  - Id: 601
    AegisName: Plum_Tonic
    Name: Plum Tonic
    Buy: 30
