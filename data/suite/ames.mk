# The prices of homes sold in Ames, Iowa. Dean De Cock (2011), Journal of Statistics Education 19(3). The
# package leaves out some ratings of quality. The package's licence is MIT.
ames.package := modeldata
ames.object := ames
ames.task := regress
ames.target := log:Sale_Price
ames.sha256 := 48c982a21895e536fc852ea69dac6faecc85ad22f3c8901de09e19f4afd889cb
ames.grid := --depth 1,2,3,4,6 --trees 50,100,200,400,800,1600,3200
